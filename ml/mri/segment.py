"""Finds the heart in a cine, follows it through the beat, and traces its two key phases in detail."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

import cv2
import numpy as np
from scipy import ndimage

from ml.mri import checks
from ml.mri.measure import Heart, slab_thickness_mm
from ml.mri.networks import STRIDE, Networks
from ml.mri.preprocess import (
    CLASSES,
    DETAIL_MM,
    FIELD_MM,
    LV,
    MYOCARDIUM,
    RV,
    SURVEY_MM,
    Window,
    context_slices,
    network_input,
)
from ml.mri.tidy import largest_piece, stop_at_base, tidy
from ml.readers.exams import Cine

T = TypeVar("T")

THREADS = 2
SEARCHED_SLICES = 5
DOUBTFUL_SLICES = 2
MARGIN_MM = 10
WIDEST_FIELD_MM = 240
SMOOTHED_FROM_PHASES = 15


@dataclass(frozen=True)
class Segmentation:
    masks: np.ndarray  # like the cine's pixels
    heart: Heart
    ed_phase: int
    es_phase: int
    lv_curve_ml: np.ndarray
    rv_curve_ml: np.ndarray


def segment(
    cine: Cine, networks: Networks, progress: Callable[[float], None] = lambda _: None
) -> Segmentation:
    spacing, positions = cine.pixel_spacing_mm, np.array(cine.slice_positions_mm)
    window = _find_heart(cine, networks)
    phases, surveyed = cine.pixels.shape[1], []
    for outcome in _side_by_side(partial(_survey, cine, window, networks), range(phases)):
        surveyed.append(outcome)
        progress(0.6 * len(surveyed) / phases)
    labels, volumes = (
        np.stack([each[0] for each in surveyed]),
        np.column_stack([each[1] for each in surveyed]),
    )
    checks.require_a_heart(volumes[LV])
    checks.require_a_steady_beat(volumes[LV])
    if phases >= SMOOTHED_FROM_PHASES:
        volumes = ndimage.convolve1d(volumes, [1 / 6, 2 / 3, 1 / 6], mode="wrap")
    ed, es = int(volumes[LV].argmax()), int(volumes[LV].argmin())

    order = slice(None, None, 1 if _base_comes_first(labels[[ed, es]], positions) else -1)
    field = _field_around(labels[[ed, es]].max(axis=(0, 1)) > 0, window, spacing, DETAIL_MM)
    depths = np.abs(positions[order] - positions[order][0])
    full, emptied = _side_by_side(
        lambda phase: _trace(cine.pixels[order, phase], depths, field, networks), (ed, es)
    )
    heart = Heart(full, emptied, spacing, depths)
    if heart.volume_ml(heart.es, LV) > heart.volume_ml(heart.ed, LV):  # a heart that barely beats
        ed, es, heart = es, ed, Heart(emptied, full, spacing, depths)
    stop_at_base(heart.ed, heart.es, spacing)
    checks.require_a_whole_heart(heart)
    checks.require_possible_anatomy(heart)

    masks = np.zeros(cine.pixels.shape, np.uint8)
    for z in np.flatnonzero((heart.ed | heart.es)[order].any(axis=(1, 2))):
        for phase, frame in enumerate(labels[:, z]):
            masks[z, phase] = window.paste_labels(frame, masks.shape[2:])
    masks[order, ed], masks[order, es] = heart.ed, heart.es

    filling = (volumes[LV] - volumes[LV, es]) / (volumes[LV, ed] - volumes[LV, es])
    lv_curve, rv_curve = (
        volumes[label]
        + filling * (heart.volume_ml(heart.ed, label) - volumes[label, ed])
        + (1 - filling) * (heart.volume_ml(heart.es, label) - volumes[label, es])
        for label in (LV, RV)
    )
    return Segmentation(masks, heart, ed, es, lv_curve, rv_curve)


def _side_by_side(work: Callable[[int], T], phases: Iterable[int]) -> Iterator[T]:
    """A thread to a phase keeps both cores busier than two threads inside one network would."""
    with ThreadPoolExecutor(THREADS) as pool:
        yield from pool.map(work, phases)


def _find_heart(cine: Cine, networks: Networks) -> Window:
    """Search whole slices for the left ventricle, and frame it with all that is joined to it."""
    size = np.array(cine.pixels.shape[2:])
    rows, columns = (_side(extent, SURVEY_MM) for extent in size * cine.pixel_spacing_mm)
    whole = Window.around((size - 1) / 2, cine.pixel_spacing_mm, pixel_mm=SURVEY_MM, shape=(rows, columns))
    searched = np.unique(np.linspace(0.2, 0.8, SEARCHED_SLICES) * len(cine.pixels) // 1).astype(int)
    context = context_slices(cine.slice_positions_mm)[searched]
    shares = networks.survey(network_input(cine.pixels[:, 0], whole), context)
    evidence = cv2.GaussianBlur(shares[:, MYOCARDIUM:].sum(axis=(0, 1)), (0, 0), 5)
    found = shares[:, 0] < 0.5
    pieces, count = ndimage.label(found)
    if count == 0:
        raise checks.no_heart()
    best = np.bincount(pieces[found], np.broadcast_to(evidence, found.shape)[found]).argmax()
    return _field_around((pieces == best).any(axis=0), whole, cine.pixel_spacing_mm, SURVEY_MM)


def _field_around(covered: np.ndarray, within: Window, spacing: tuple[float, float], mm: float) -> Window:
    """The usual square around what is covered in another window, or a larger field if the heart needs it."""
    corners = within.to_image @ np.vstack([*np.nonzero(covered)[::-1], np.ones(covered.sum())])
    first, last = corners.min(axis=1)[::-1], corners.max(axis=1)[::-1]
    extents = np.clip((last - first) * spacing + 2 * MARGIN_MM, FIELD_MM, WIDEST_FIELD_MM)
    rows, columns = (_side(extent, mm) for extent in extents)
    return Window.around((first + last) / 2, spacing, pixel_mm=mm, shape=(rows, columns))


def _side(extent_mm: float, pixel_mm: float) -> int:
    return STRIDE * int(np.ceil(extent_mm / pixel_mm / STRIDE))


def _survey(cine: Cine, window: Window, networks: Networks, phase: int) -> tuple[np.ndarray, np.ndarray]:
    """One phase's labels in the window, and its volume of each class in mL."""
    positions = np.array(cine.slice_positions_mm)
    shares = networks.survey(network_input(cine.pixels[:, phase], window), context_slices(positions))
    heart = largest_piece(shares[:, 0] < 0.5)
    cavities = np.where(shares[:, LV] > shares[:, RV], np.uint8(LV), np.uint8(RV))
    wall = shares[:, MYOCARDIUM] > np.maximum(shares[:, LV], shares[:, RV])
    # Probabilities, not labels: a slice at the valve then fades from the curve instead of dropping out.
    areas_mm2 = SURVEY_MM**2 * np.einsum("zcyx,zyx->zc", shares, heart.astype(np.float32))
    return np.where(wall, np.uint8(MYOCARDIUM), cavities) * heart, slab_thickness_mm(
        positions
    ) @ areas_mm2 / 1000


def _base_comes_first(labels: np.ndarray, positions: np.ndarray) -> bool:
    """Both ventricles narrow towards the apex."""
    areas = np.count_nonzero(labels, axis=(0, 2, 3))
    shown = positions[areas > 0.1 * areas.max()]
    return bool(np.average(positions, weights=areas**2.0) <= (shown[0] + shown[-1]) / 2)


def _trace(images: np.ndarray, depths: np.ndarray, field: Window, networks: Networks) -> np.ndarray:
    crops, context = network_input(images, field), context_slices(depths)
    upright = networks.detail(crops, context)
    turned = networks.detail(crops[:, ::-1, ::-1], context)[:, :, ::-1, ::-1]
    checks.require_agreement(upright, turned)
    shares = upright + turned
    # One doubtful slice at the valve can move an ejection fraction by several points.
    doubtful = np.argsort((shares[:, LV] * (2 - shares[:, LV])).sum(axis=(1, 2)))[-DOUBTFUL_SLICES:]
    shares[doubtful] = (shares[doubtful] + _other_six_views(crops, context[doubtful], networks)) / 4
    labels = np.stack([field.paste_shares(frame, images.shape[1:]) for frame in shares])
    checks.require_an_unbroken_wall(labels)
    return tidy(labels)


def _other_six_views(crops: np.ndarray, context: np.ndarray, networks: Networks) -> np.ndarray:
    """The summed probabilities over the quarter turns and mirror images."""
    axes = (-2, -1)
    total = np.zeros((len(context), CLASSES, *crops.shape[1:]), np.float32)
    for turns, step in ((1, 1), (3, 1), (0, -1), (1, -1), (2, -1), (3, -1)):
        shares = networks.detail(np.rot90(crops[..., ::step], turns, axes), context)
        total += np.rot90(shares, -turns, axes)[..., ::step]
    return total
