"""Chooses the series of a CT exam that can be scored for calcium, and lays it out in Hounsfield units."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np

from ml.readers import limits
from ml.readers.dicom.ct.images import CALCIUM_WORDS, CtImage
from ml.readers.dicom.ct.refusals import ASK, CONTRAST, NO_SLICES, NOT_CHEST
from ml.readers.dicom.frames import Frame
from ml.readers.dicom.pixels import is_lossy, read_pixels
from ml.readers.exams import WHOLE_EXAM, Ct
from ml.readers.grouping import grouped, split
from ml.readers.notes import Note, as_warnings
from ml.refusal import Refusal
from ml.wording import gettext_noop

BEST_THICKNESS_MM = 3
SAME_PLACE_MM = 0.1
MIN_COVERAGE_MM = 20
MAX_STEP_MM = 5.5
MOST_TRIED = 4
HOUNSFIELD_RANGE = (-1024, 30_000)
CHEST_WORDS = CALCIUM_WORDS | {"heart", "cardiac", "coronary", "coronaryartery", "chest", "thorax"}
OTHER_PARTS = {"head", "brain", "skull", "knee", "ankle", "foot", "hand", "hip", "leg", "extremity", "pelvis"}


def read_ct(
    images: list[CtImage], notes: set[Note], budget: limits.Budget, progress: Callable[[float], None]
) -> Ct:
    """The best series that passes every check. If none does, the refusal is that of the best."""
    from ml.readers.dicom.ct.contents import require_a_plain_chest  # SciPy is slow to import

    refusals = []
    for series in sorted(grouped(images, _series_key), key=_preference, reverse=True):
        try:
            slices, is_repeated = _slices(series)
            _check_tags(slices)
            stored = read_pixels([image.frame for image in slices], budget, progress)
            found = {Note.REPEATED} if is_repeated else set()
            if is_lossy(stored):
                found.add(Note.LOSSY)
            ct = _assemble(slices, stored, notes | found)
            require_a_plain_chest(ct, named_so=bool(_named(slices[0]) & CHEST_WORDS))
            return ct
        except Refusal as refusal:
            refusals.append(refusal.message)
            if len(refusals) == MOST_TRIED:
                break
    raise Refusal(refusals[0] if refusals else NO_SLICES)


def _series_key(image: CtImage) -> tuple[object, ...]:
    plane = image.plane
    return image.frame.series, image.frame.thickness, plane.shape, plane.spacing, *plane.axes[0].round(2)


def _named(image: CtImage) -> frozenset[str]:
    return image.frame.words | image.body_part


def _preference(series: list[CtImage]) -> tuple[object, ...]:
    first = series[0]
    coverage = np.ptp([image.plane.centre[2] for image in series])
    return (
        coverage >= MIN_COVERAGE_MM,
        not first.has_contrast,
        bool(first.frame.words & CALCIUM_WORDS),
        min(coverage // 30, 3),
        first.is_gated,
        first.kilovolts == 120,
        -abs((first.frame.thickness or 0) - BEST_THICKNESS_MM),
        not first.frame.derived,
        first.frame.series[1],
    )


def _depth(image: CtImage) -> float:
    """Along the slices' normal, towards the feet."""
    normal = image.plane.axes[2]
    return float(-np.sign(normal[2]) * normal @ image.plane.centre)


def _slices(series: list[CtImage]) -> tuple[list[CtImage], bool]:
    """The last image at each place, from head to foot, and whether any place was scanned twice."""
    places = split(sorted(series, key=_depth), lambda a, b: _depth(b) - _depth(a) > SAME_PLACE_MM)
    is_repeated = any(
        len({(image.frame.sop_uid, image.frame.index) for image in place}) > 1 for place in places
    )
    return [max(place, key=lambda image: image.frame.instance_number or 0) for place in places], is_repeated


def _check_tags(slices: list[CtImage]) -> None:
    first = slices[0]
    if _named(first) & OTHER_PARTS and not _named(first) & CHEST_WORDS:
        raise Refusal(NOT_CHEST)
    if any(image.has_contrast for image in slices):
        raise Refusal(CONTRAST)
    steps = np.array([after - before for before, after in pairwise(map(_depth, slices))])
    if steps.sum() < MIN_COVERAGE_MM:
        raise Refusal(gettext_noop("This is a CT scan with too few slices to show the heart."), ASK)
    usual, thickness = float(np.percentile(steps, 25)), first.frame.thickness or 0
    if max(usual, thickness) > MAX_STEP_MM:
        raise Refusal(gettext_noop("This CT scan's slices are too thick or far apart to be scored."), ASK)
    if steps.max() > max(1.6 * np.median(steps), 1.1 * thickness) or steps.max() > 2 * MAX_STEP_MM:
        raise Refusal(
            gettext_noop("Slices are missing from this CT scan, and calcium could be missed."), WHOLE_EXAM
        )
    if not all(0.1 <= mm <= 2 for mm in first.plane.spacing):
        raise Refusal(
            gettext_noop("This CT scan states a scale that can't be right for a calcium score."), ASK
        )
    limits.check_size(*first.plane.shape, len(slices))


def _assemble(slices: list[CtImage], stored: dict[Frame, np.ndarray], notes: set[Note]) -> Ct:
    first = slices[0]
    volume = np.empty((len(slices), *first.plane.shape), np.int16)
    for target, image in zip(volume, slices, strict=True):
        values = stored.pop(image.frame) * np.float32(image.frame.slope)
        # Rounded down, so that a value just under one of the score's thresholds stays under it.
        values += np.float32(image.frame.intercept + 1e-3)
        target[...] = np.floor(values, out=values).clip(*HOUNSFIELD_RANGE, out=values)
    (along, down, _), spacing = first.plane.axes, first.plane.spacing
    if abs(along[0]) < abs(along[1]):
        volume, along, down, spacing = volume.transpose(0, 2, 1), down, along, spacing[::-1]
    return Ct(
        hounsfield=np.ascontiguousarray(volume[:, :: int(np.sign(down[1])), :: int(np.sign(along[0]))]),
        pixel_spacing_mm=spacing,
        slice_positions_mm=tuple(round(_depth(image) - _depth(first), 4) for image in slices),
        thickness_mm=first.frame.thickness,
        kilovolts=first.kilovolts,
        is_gated=first.is_gated,
        warnings=as_warnings(notes),
    )
