"""Reasons to refuse a cine or its segmentation."""

import numpy as np

from ml.mri.measure import Heart
from ml.mri.preprocess import LV, MYOCARDIUM, RV
from ml.mri.walls import enclosure
from ml.readers.exams import ASK_FOR_STACK, ORIGINALS, WRONG_SCALE, Cine, require_adult
from ml.readers.notes import Note
from ml.refusal import Refusal
from ml.wording import Message, message, sentences
from ml.wording import gettext_noop as _

PIXEL_MM = (0.2, 4.0)
FIELD_OF_VIEW_MM = (100, 800)
FEWEST_SLICES = 4
WIDEST_GAP_MM = 30
SHORTEST_LV_MM = 45
OPEN_APEX, BLUNT_APEX, NARROW_APEX = 0.62, 0.45, 0.3  # the last slice's cavity, as a share of the widest
SHALLOWEST_APEX = 0.78  # whole stacks that end on such a cavity read 0.87 or more
SMALLEST_LV_ML, SMALLEST_RV_ML = 20, 10
LONGEST_CUT_MM = 25
LEAST_CONTRAST = 0.5  # of blood over muscle, in standard deviations of the muscle
LEAST_AGREEMENT = 0.7  # Dice

ASK_FOR_READING = _("Ask the doctor who ordered the scan for its report.")
MISSES_THE_TIP = _("They stop before its tip.")
STILL_HEART = sentences(
    _("The images show a single moment of the heartbeat, not the heart moving."), ASK_FOR_STACK
)
BLANK_SLICE = _("A slice in the middle of the scan does not show it.")


def no_heart() -> Refusal:
    return Refusal(_("No heart could be found in these images."), ASK_FOR_STACK)


def _part_of_heart(detail: str | Message) -> Refusal:
    return Refusal(
        _("The slices cover only part of the heart, so its volumes would be wrong."), detail, ASK_FOR_STACK
    )


def _untraceable(detail: str) -> Refusal:
    return Refusal(_("The heart could not be traced reliably in this scan."), detail, ASK_FOR_READING)


def require_an_adult_cine(cine: Cine) -> None:
    require_adult(cine.subject)
    slices, phases = cine.pixels.shape[:2]
    if phases < 2:
        raise Refusal(STILL_HEART)
    require_enough_slices(slices)
    spacing, gaps = np.array(cine.pixel_spacing_mm), np.diff(cine.slice_positions_mm)
    field = spacing * cine.pixels.shape[2:]
    if not (_within(spacing, *PIXEL_MM) and _within(field, *FIELD_OF_VIEW_MM) and (gaps > 0).all()):
        raise Refusal(WRONG_SCALE)
    if gaps.max() > WIDEST_GAP_MM + 1:
        raise _part_of_heart(message(_("They leave a gap of %(mm)s mm."), mm=round(gaps.max())))
    if not np.isfinite([cine.pixels.min(), cine.pixels.max()]).all():
        raise Refusal(_("Parts of the images are damaged."), ORIGINALS)


def require_enough_slices(count: int) -> None:
    if count == 1:
        raise Refusal(_("There is only a single slice, and volumes need the whole heart."), ASK_FOR_STACK)
    if count < FEWEST_SLICES:
        raise _part_of_heart(message(_("There are only %(count)s."), count=count))


def require_a_heart(lv_curve_ml: np.ndarray) -> None:
    if lv_curve_ml.max() < SMALLEST_LV_ML:
        raise no_heart()


def require_a_steady_beat(lv_curve_ml: np.ndarray) -> None:
    swing, full = np.ptp(lv_curve_ml), lv_curve_ml.max()
    if swing < 0.01 * full:
        raise Refusal(STILL_HEART)
    # One beat goes down once and up once; whatever more the curve travels is noise.
    wander = np.abs(lv_curve_ml - np.roll(lv_curve_ml, 1)).sum() - 2 * swing
    if wander > max(1.2 * swing, 0.3 * full):
        raise _untraceable(_("Its volume jumps about from frame to frame instead of following one beat."))


def require_agreement(first: np.ndarray, second: np.ndarray) -> None:
    """Two tracings of the left ventricle, one made upside down, differ when the network is guessing."""
    first, second = (shares[:, MYOCARDIUM:] > 0.5 for shares in (first, second))
    if 2 * np.count_nonzero(first & second) < LEAST_AGREEMENT * (first.sum() + second.sum()):
        raise _untraceable(_("The images are unclear, or are not the kind that we measure."))


def require_an_unbroken_wall(labels: np.ndarray) -> None:
    wall = np.count_nonzero(labels == MYOCARDIUM, axis=(1, 2))
    on_both_sides = np.minimum(np.maximum.accumulate(wall), np.maximum.accumulate(wall[::-1])[::-1])
    if ((on_both_sides > 0.6 * wall.max()) & (wall < 0.3 * on_both_sides)).any():
        raise _untraceable(BLANK_SLICE)


def require_bright_blood(images: np.ndarray, heart: Heart) -> None:
    """In a slice that shows nothing, a network may draw the ventricle of its neighbours."""
    for z in heart.wall_slices[1:-1]:
        blood, wall = (images[z][heart.ed[z] == label].astype(float) for label in (LV, MYOCARDIUM))
        if wall.size and blood.mean() - wall.mean() <= LEAST_CONTRAST * wall.std():
            raise _untraceable(BLANK_SLICE)


def require_a_whole_heart(heart: Heart, cine: Cine) -> None:
    require_a_heart(np.array([heart.volume_ml(heart.ed, LV)]))
    cavity = heart.areas_mm2(heart.ed, LV)
    if cavity[-1] > OPEN_APEX * cavity.max() or _is_upside_down(heart):
        raise _part_of_heart(MISSES_THE_TIP)
    if Note.STARTS_LATE.value in cine.warnings and (cavity[0] or cavity[-1] > BLUNT_APEX * cavity.max()):
        raise _part_of_heart(_("The first files of the series are missing."))
    length = heart.length_mm
    if length < SHORTEST_LV_MM or _slenderness(heart) < 0.8 or len(heart.wall_slices) < 2:
        if cavity[0] or cavity[-1]:
            raise _part_of_heart(message(_("They show only %(mm)s mm of its length."), mm=round(length)))
        raise _untraceable(_("The outline is too short to be a ventricle."))
    traced = heart.ed > 0
    at_edge = traced[:, [1, -2]].sum(axis=(1, 2)) + traced[:, :, [1, -2]].sum(axis=(1, 2))
    if at_edge.max() * np.mean(heart.spacing_mm) > LONGEST_CUT_MM:
        raise _part_of_heart(_("It runs off the edge of the images."))


def require_the_tip(heart: Heart, last_depth: float) -> None:
    """`last_depth` is the network's, as a share of the ventricle's length."""
    cavity = heart.areas_mm2(heart.ed, LV)
    if cavity[-1] > NARROW_APEX * cavity.max() and last_depth < SHALLOWEST_APEX:
        raise _part_of_heart(MISSES_THE_TIP)


def require_the_base(heart: Heart, chance_of_missing_it: np.ndarray) -> None:
    """It takes more to doubt a stack that has a slice above the ventricle."""
    if (heart.ed[0] == LV).any() and chance_of_missing_it > 0.5:
        raise _part_of_heart(_("They miss its base."))
    if chance_of_missing_it > 0.95:
        raise _untraceable(_("The slices near its base don't show it clearly."))


def require_possible_anatomy(heart: Heart) -> None:
    volume = heart.volume_ml
    if volume(heart.ed, RV) < SMALLEST_RV_ML or not volume(heart.es, RV) or not heart.es_walls_mm:
        raise _untraceable(_("One of the ventricles was not found."))
    if np.mean([enclosure(heart.ed[z], heart.spacing_mm) for z in heart.wall_slices]) < 0.75:
        raise _untraceable(_("The wall of the left ventricle does not close."))
    # Muscle keeps its volume through the beat, and the two ventricles contract together.
    muscle_kept = 0.6 < volume(heart.es, MYOCARDIUM) / volume(heart.ed, MYOCARDIUM) < 1.9
    if not muscle_kept or volume(heart.es, RV) > 1.15 * volume(heart.ed, RV):
        raise _untraceable(_("Its outlines when full and after a beat do not fit together."))


def _slenderness(heart: Heart) -> float:
    """The left ventricle's length over its width, which is 0.9 to 2 in ACDC."""
    widest = np.sort(heart.areas_mm2(heart.ed, LV))[-2:].mean()
    return heart.length_mm / (2 * np.sqrt(widest / np.pi))


def _is_upside_down(heart: Heart) -> bool:
    """Without its apex, a heart tapers only at the base, which then passes for the apex.

    The right ventricle gives that away: it widens towards the supposed apex, where it should fade out.
    """
    left, right = (heart.areas_mm2(heart.ed, label) for label in (LV, RV))
    shown = right[right > 0]
    return bool(
        left[0] > OPEN_APEX * left.max()
        and len(shown) > 1
        and shown.argmax() >= max(len(shown) - 2, len(shown) / 2)
    )


def _within(values: np.ndarray, low: float, high: float) -> bool:
    return bool(((values >= low) & (values <= high)).all())
