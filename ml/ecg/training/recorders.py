"""Held-out ECGs as other machines would have recorded them, to see whether the model travels."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy import signal

from ml.ecg.beats import resampled
from ml.readers.exams import Ecg


def _at(ecg: Ecg, hertz: float) -> Ecg:
    return replace(ecg, leads=resampled(ecg.leads, ecg.hertz, hertz), hertz=hertz)


def _filtered(ecg: Ecg, order: int, corner: float, kind: str) -> Ecg:
    """In one direction only, as a bedside machine must, which shifts and bends the waves."""
    fine = _at(ecg, 500)
    return replace(
        fine, leads=signal.sosfilt(signal.butter(order, corner, kind, fs=500, output="sos"), fine.leads)
    )


def _humming(ecg: Ecg) -> Ecg:
    fine = _at(ecg, 240)
    return replace(
        fine, leads=fine.leads + 0.2 * np.sin(2 * np.pi * 50 * np.arange(fine.leads.shape[1]) / 240)
    )


RECORDERS: dict[str, Callable[[Ecg], Ecg]] = {
    "240_hz_with_mains_hum": _humming,
    "low_pass_25_hz": lambda ecg: _filtered(ecg, 2, 25, "lowpass"),
    "high_pass_0.5_hz": lambda ecg: _filtered(ecg, 1, 0.5, "highpass"),
    "eight_seconds": lambda ecg: replace(ecg, leads=ecg.leads[:, : round(8 * ecg.hertz)]),
}
