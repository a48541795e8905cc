"""A test's shares, worked out again from its counts. Rounding the stored 0.895 would call 17 of 19 90%."""

import math
from statistics import NormalDist
from typing import Any

import numpy as np

Z_95 = NormalDist().inv_cdf(0.975)


def from_counts(figures: dict[str, Any], people: int) -> dict[str, Any]:
    counts = np.array(figures["confusion"])
    if counts.sum() != people:  # some had several scans, so the intervals came from a bootstrap
        return figures
    exact = figures | {"accuracy": _wilson(counts.trace(), people)}
    if "affected" in figures:
        cleared, found = counts[0, 0], counts[1:, 1:].sum()  # the first class is normal
        exact["affected"] = {
            "accuracy": _wilson(cleared + found, people),
            "sensitivity": _wilson(found, counts[1:].sum()),
            "specificity": _wilson(cleared, counts[0].sum()),
        }
    return exact


def _wilson(right: int, total: int) -> list[float]:
    """The share and its 95% interval, as in training."""
    centre = right + Z_95**2 / 2
    spread = Z_95 * math.sqrt(right * (total - right) / total + Z_95**2 / 4)
    low, high = ((centre + side * spread) / (total + Z_95**2) for side in (-1, 1))
    return [float(each) for each in (right / total, max(low, 0), high)]
