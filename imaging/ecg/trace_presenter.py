"""Lays a trace out as ECG paper does, in millimetres: 25 a second, and 10 a millivolt."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from django.utils.translation import gettext_lazy

from imaging.ecg.presenter import PLAIN_NAMES
from imaging.ecg.result import Trace

MM_PER_SECOND, MM_PER_MV = 25, 10
ROWS = (("I", "aVR", "V1", "V4"), ("II", "aVL", "V2", "V5"), ("III", "aVF", "V3", "V6"), ("II",))
LARGE_SQUARE = 5
MARGIN = 10  # holds the calibration pulse
MOST_REACH = 60  # from a row's baseline; a spike beyond it runs into the next row

PARTS = {
    "p": gettext_lazy("the part before each spike (P wave)"),
    "qrs": gettext_lazy("the spike (QRS complex)"),
    "st_t": gettext_lazy("the part after each spike (ST segment and T wave)"),
}


@dataclass(frozen=True)
class Piece:
    """One lead's stretch of a row."""

    lead: str
    x: float
    top: int
    baseline: int
    path: str
    shades: str


@dataclass(frozen=True)
class Paper:
    width: int
    height: int
    pieces: list[Piece]
    pulses: list[int]  # the baselines that get a calibration pulse


class TracePresenter:
    def __init__(self, trace: Trace) -> None:
        self.paper = paper(trace)
        self.finding = trace.finding and PLAIN_NAMES[trace.finding]
        self.attended = [(each.lead, PARTS[each.part]) for each in trace.attended]
        self.rests_on_rhythm = trace.finding == "atrial_fibrillation"


def paper(trace: Trace) -> Paper:
    """Three rows of four leads, each a quarter of the time, and then the whole of lead II."""
    samples, step = len(trace.microvolts["II"]), MM_PER_SECOND / trace.hertz
    pieces, baselines, top = [], [], 0
    for row in ROWS:
        spans = list(pairwise(samples * column // len(row) for column in range(len(row) + 1)))
        heights = [
            np.array(trace.microvolts[lead][start:end]) * MM_PER_MV / 1000
            for lead, (start, end) in zip(row, spans, strict=True)
        ]
        baseline = top + _squares(max(MM_PER_MV, *(each.max() for each in heights)) + 5)
        bottom = baseline + _squares(max(5, *(-each.min() for each in heights)) + 3)
        for lead, (start, end), values in zip(row, spans, heights, strict=True):
            points = np.column_stack([MARGIN + np.arange(start, end) * step, baseline - values])
            path = "M" + ("%.2f %.2f " * len(points) % tuple(points.ravel().tolist())).rstrip()
            shades = _shades(trace, lead, start * step, end * step, (top + 5, bottom - 1))
            pieces.append(Piece(lead, MARGIN + start * step, top, baseline, path, shades))
        baselines.append(baseline)
        top = bottom
    width = MARGIN + math.ceil(samples * step) + LARGE_SQUARE
    return Paper(width, top, pieces, pulses=baselines if trace.to_scale else [])


def _squares(mm: float) -> int:
    return LARGE_SQUARE * math.ceil(min(mm, MOST_REACH) / LARGE_SQUARE)


def _shades(trace: Trace, lead: str, left: float, right: float, between: tuple[int, int]) -> str:
    """A path that boxes the attended parts of each beat, as far as they lie between `left` and `right`."""
    edges = (
        (
            max(left, MM_PER_SECOND * (beat + part.start_s)),
            min(right, MM_PER_SECOND * (beat + part.end_s)),
        )
        for part in trace.attended
        if part.lead == lead
        for beat in trace.beats_s
    )
    top, bottom = between
    return "".join(f"M{MARGIN + a:.2f} {top}V{bottom}H{MARGIN + b:.2f}V{top}Z" for a, b in edges if a < b)
