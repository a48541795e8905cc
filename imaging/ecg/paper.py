"""Lays a trace out as ECG paper does, in millimetres: 25 a second, and 10 a millivolt."""

import math
from itertools import pairwise
from typing import Any

import numpy as np

MM_PER_SECOND, MM_PER_MV = 25, 10
ROWS = (("I", "aVR", "V1", "V4"), ("II", "aVL", "V2", "V5"), ("III", "aVF", "V3", "V6"), ("II",))
LARGE_SQUARE = 5
MARGIN = 10  # holds the calibration pulse
MOST_REACH = 60  # from a row's baseline; a spike beyond it runs into the next row

Trace = dict[str, Any]


def paper(trace: Trace) -> dict[str, Any]:
    """Three rows of four leads, each a quarter of the time, and then the whole of lead II."""
    samples, step = len(trace["microvolts"]["II"]), MM_PER_SECOND / trace["hertz"]
    pieces, baselines, top = [], [], 0
    for row in ROWS:
        spans = list(pairwise(samples * column // len(row) for column in range(len(row) + 1)))
        heights = [
            np.array(trace["microvolts"][lead][start:end]) * MM_PER_MV / 1000
            for lead, (start, end) in zip(row, spans, strict=True)
        ]
        baseline = top + _squares(max(MM_PER_MV, *(each.max() for each in heights)) + 5)
        bottom = baseline + _squares(max(5, *(-each.min() for each in heights)) + 3)
        for lead, (start, end), values in zip(row, spans, heights, strict=True):
            points = np.column_stack([MARGIN + np.arange(start, end) * step, baseline - values])
            pieces.append(
                {
                    "lead": lead,
                    "x": MARGIN + start * step,
                    "top": top,
                    "baseline": baseline,
                    "path": "M" + ("%.2f %.2f " * len(points) % tuple(points.ravel().tolist())).rstrip(),
                    "shades": _shades(trace, lead, start * step, end * step, (top + 5, bottom - 1)),
                }
            )
        baselines.append(baseline)
        top = bottom
    return {
        "width": MARGIN + math.ceil(samples * step) + LARGE_SQUARE,
        "height": top,
        "pieces": pieces,
        "pulses": baselines if trace["to_scale"] else [],
    }


def _squares(mm: float) -> int:
    return LARGE_SQUARE * math.ceil(min(mm, MOST_REACH) / LARGE_SQUARE)


def _shades(trace: Trace, lead: str, left: float, right: float, between: tuple[int, int]) -> str:
    """A path that boxes the attended parts of each beat, as far as they lie between `left` and `right`."""
    edges = (
        (
            max(left, MM_PER_SECOND * (beat + part["start_s"])),
            min(right, MM_PER_SECOND * (beat + part["end_s"])),
        )
        for part in trace["attended"]
        if part["lead"] == lead
        for beat in trace["beats_s"]
    )
    top, bottom = between
    return "".join(f"M{MARGIN + a:.2f} {top}V{bottom}H{MARGIN + b:.2f}V{top}Z" for a, b in edges if a < b)
