"""Volumes and the ejection fraction by the method of discs, from outlines alone."""

from dataclasses import dataclass

import numpy as np

from ml.echo.results import Beat, Measurements, Outline
from ml.refusal import Refusal
from ml.wording import Message, gettext_noop, message, sentences

DISCS = 20
ADULT_LENGTH_MM = (50, 125)  # of the cavity at end-diastole
LENGTH_OVER_WIDTH = (1.0, 5.5)
MOST_TILT_DEGREES = 55
POSSIBLE_EF_PERCENT = (3, 92)
FORESHORTENED = 0.85  # the shorter view's length over the longer's
SCALES_DISAGREE = 0.7

FORESHORTENING = gettext_noop(
    "The ventricle is %(four)s mm long in the four-chamber view and %(two)s mm in the two-chamber view. The shorter may be foreshortened."
)
NOT_A_VENTRICLE = sentences(
    gettext_noop("The outline isn't shaped like a left ventricle seen from the apex."),
    gettext_noop("Redraw it, or pick another clip."),
)


@dataclass(frozen=True)
class Discs:
    """Points are in pixels, as the outline's. Sizes are in mm, or in pixels without calibration."""

    base: np.ndarray  # the middle of the mitral valve
    apex: np.ndarray
    chords: np.ndarray  # (discs, 2 ends, x and y), from base to apex
    length: float
    diameters: np.ndarray


def discs_of(
    outline: Outline, pixel_spacing_mm: tuple[float, float] | None = None, *, upside_down: bool = False
) -> Discs:
    """Raises `Refusal` if the outline could not be a ventricle's."""
    scale = np.array(pixel_spacing_mm[::-1] if pixel_spacing_mm else (1, 1))
    points = np.reshape(outline, (-1, 2)) * scale
    if len(points) < 3 or not np.ptp(points, axis=0).all():
        raise Refusal(NOT_A_VENTRICLE)
    apex, along = _long_axis(points, np.array([0, -1 if upside_down else 1]))
    if abs(along[1]) < np.cos(np.radians(MOST_TILT_DEGREES)):
        raise Refusal(NOT_A_VENTRICLE)
    across = _normal(along)
    depths, offsets = (points - apex) @ along, (points - apex) @ across
    length = float(_crossings(offsets, depths, np.zeros(1))[0, 1])
    levels = length * (np.arange(DISCS)[::-1] + 0.5) / DISCS
    ends = _crossings(depths, offsets, levels)
    diameters = ends[:, 1] - ends[:, 0]
    if not LENGTH_OVER_WIDTH[0] * diameters.max() < length < LENGTH_OVER_WIDTH[1] * diameters.max():
        raise Refusal(NOT_A_VENTRICLE)
    chords = apex + levels[:, None, None] * along + ends[..., None] * across
    return Discs((apex + length * along) / scale, apex / scale, chords / scale, length, diameters)


def measure(four_chamber: Beat, two_chamber: Beat | None = None) -> Measurements:
    """Biplane, or single-plane from one view. Raises `Refusal` if the outlines are no beating ventricle's."""
    beats = [beat for beat in (four_chamber, two_chamber) if beat]
    views = [_both_phases(beat) for beat in beats]
    for view in views:
        _require_a_beat(_ejection_fraction(*_volumes([view], scales=[1])))
    lengths = [ed.length for ed, _ in views]
    doubt = _doubt_about_scale(beats, lengths)
    # Both views share the long axis, so without calibration it puts them on one scale.
    edv, esv = _volumes(views, scales=[1 / length if doubt else 1 for length in lengths])
    warnings = [sentences(doubt, gettext_noop("Only the ejection fraction is given."))] if doubt else []
    if not doubt and min(lengths) < FORESHORTENED * max(lengths):
        warnings.append(message(FORESHORTENING, four=round(lengths[0]), two=round(lengths[1])))
    return Measurements(
        method="biplane" if two_chamber else "single_plane",
        lv_ef_percent=_ejection_fraction(edv, esv),
        lv_edv_ml=None if doubt else edv / 1000,
        lv_esv_ml=None if doubt else esv / 1000,
        warnings=tuple(warnings),
    )


def _both_phases(beat: Beat) -> tuple[Discs, Discs]:
    ed, es = (
        discs_of(outline, beat.pixel_spacing_mm, upside_down=beat.upside_down)
        for outline in (beat.ed, beat.es)
    )
    return ed, es


def _volumes(views: list[tuple[Discs, Discs]], scales: list[float]) -> tuple[float, float]:
    """Each disc is an ellipse with a diameter from each view, stacked along the longer view's axis."""
    ed, es = (
        np.pi
        / 4
        * np.mean(phase[0].diameters * scales[0] * phase[-1].diameters * scales[-1])
        * max(discs.length * scale for discs, scale in zip(phase, scales, strict=True))
        for phase in zip(*views, strict=True)
    )
    return float(ed), float(es)


def _ejection_fraction(edv: float, esv: float) -> float:
    return 100 * (1 - esv / edv)


def _require_a_beat(ef_percent: float) -> None:
    advice = gettext_noop("Check the frames and the outlines, or pick another clip.")
    if ef_percent < POSSIBLE_EF_PERCENT[0]:
        raise Refusal(
            gettext_noop("The outlined ventricle doesn't shrink from end-diastole to end-systole."), advice
        )
    if ef_percent > POSSIBLE_EF_PERCENT[1]:
        raise Refusal(gettext_noop("The outlined ventricle empties further than a real one can."), advice)


def _doubt_about_scale(beats: list[Beat], lengths: list[float]) -> str | Message | None:
    if not all(beat.pixel_spacing_mm for beat in beats):
        partly = any(beat.pixel_spacing_mm for beat in beats)
        return (
            gettext_noop("One of the two clips has no calibration.")
            if partly
            else gettext_noop("The file has no calibration.")
        )
    for length in lengths:
        if not ADULT_LENGTH_MM[0] <= length <= ADULT_LENGTH_MM[1]:
            return message(
                gettext_noop("By the file's calibration the ventricle is %(mm)s mm long, unlike an adult's."),
                mm=round(length),
            )
    if min(lengths) < SCALES_DISAGREE * max(lengths):
        return message(
            gettext_noop("The two views disagree on the ventricle's length: %(four)s and %(two)s mm."),
            four=round(lengths[0]),
            two=round(lengths[1]),
        )
    return None


def _long_axis(points: np.ndarray, along: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The apex, and the way from it to the mitral valve, whose hinges are the outline's two far corners."""
    for _ in range(3):
        hinges = [points[np.argmax(points @ (along + side * _normal(along)))] for side in (-0.7, 0.7)]
        valve = np.mean(hinges, axis=0)
        distances = np.linalg.norm(points - valve, axis=1)
        apex = points[distances.argmax()]
        along = (valve - apex) / distances.max()
    return apex, along


def _normal(direction: np.ndarray) -> np.ndarray:
    return np.array([direction[1], -direction[0]])


def _crossings(heights: np.ndarray, places: np.ndarray, levels: np.ndarray) -> np.ndarray:
    """The first and last place at which a polygon's edges cross each level, or zeros if none does."""
    start, end = heights - levels[:, None], np.roll(heights, -1) - levels[:, None]
    crossing = (start > 0) != (end > 0)
    share = np.divide(start, start - end, out=np.zeros_like(start), where=crossing)
    found = np.ma.masked_array(places + share * (np.roll(places, -1) - places), ~crossing)
    return np.column_stack([found.min(axis=1).filled(0), found.max(axis=1).filled(0)])
