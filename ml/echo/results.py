"""What is kept of an echo's tracing and its measurement."""

from typing import Literal

from ml.stored import Stored
from ml.wording import Message

Point = tuple[float, float]  # (x, y) in pixels from the frame's top left corner
Outline = tuple[Point, ...]  # a closed polygon


class Beat(Stored):
    """The left ventricle's cavity in one view, at end-diastole and end-systole."""

    ed_frame: int  # from 0
    es_frame: int
    ed: Outline
    es: Outline
    pixel_spacing_mm: tuple[float, float] | None  # between rows, between columns; None without calibration
    upside_down: bool = False  # the apex is at the bottom


class Measurements(Stored):
    method: Literal["biplane", "single_plane"]
    lv_ef_percent: float
    lv_edv_ml: float | None  # None without a calibration that can be trusted
    lv_esv_ml: float | None
    warnings: tuple[Message, ...] = ()  # sentences for the clinician
