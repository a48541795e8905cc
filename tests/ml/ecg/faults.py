"""Generates ECGs with a shifted ST segment, swapped wires or a quivering heart."""

import numpy as np

from tests.ml.readers.recordings import heartbeats

# In mV, in I, II and V1 to V6.
ANTERIOR, INFERIOR = (0, 0, 0, 0.35, 0.35, 0.25, 0, 0), (-0.1, 0.2, 0, 0, 0, 0, 0, 0)


def with_limbs(one, two, chest):
    return np.array([one, two, two - one, -(one + two) / 2, one - two / 2, two - one / 2, *chest])


SWAPS = {
    "arms": lambda leads: with_limbs(-leads[0], leads[2], leads[6:]),
    "right arm and left leg": lambda leads: with_limbs(-leads[2], -leads[1], leads[6:]),
    "every lead upside down": lambda leads: -leads,
    "chest": lambda leads: with_limbs(leads[0], leads[1], leads[6:][::-1]),
}


def shifted(millivolts):
    since = (np.arange(5000) / 500 - 0.5) % 0.85
    one, two, *chest = np.outer(millivolts, np.interp(since, [0.01, 0.04, 0.22, 0.34], [0, 1, 1, 0]))
    return heartbeats() + with_limbs(one, two, chest)


def quivering(seed, hertz=5):
    time, size = np.arange(1000) / 100, np.linspace(0.5, 1.5, 12)[:, None]
    turns = np.cumsum(np.random.default_rng(seed).normal(hertz, 2.5, 1000)) / 100
    return (size * np.sin(2 * np.pi * turns + 3 * size) * (0.6 + 0.3 * np.sin(2 * time))).repeat(5, axis=1)
