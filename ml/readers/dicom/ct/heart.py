"""Finds the heart in a CT from the lungs around it, so that shoulders and belly are not judged with it."""

from dataclasses import dataclass

import cv2
import numpy as np
from scipy import ndimage

from ml.readers.exams import Ct

COARSE_MM = 2.5
AIR_BELOW = -500
LUNG_ABOVE = -950
THINNEST_MM = 10  # of body or lung: a table and a blanket are thinner
MIN_LUNG_MM2 = 1500
BROAD_LUNG = 2 / 3  # of its cross-section nearby: less is left at its apex, and around the diaphragm's dome
DOME_MM = 30  # the dome narrows a lung within this height
LUNG_ENDS = 0.15  # of its largest cross-section; gas further down is in the bowel
NARROW_FIELD_MM = (
    230  # the heart fills such a field as a dome does, and the little lung in it ends with the heart
)
HEART_HEIGHT_MM = 120
CHEST_WALL_MM = 25  # the breastbone can lie this far behind the lungs' front
ALIKE = 0.05  # a calibration phantom has no diaphragm, and its lungs differ by less than this between slices


@dataclass(frozen=True)
class Heart:
    """A box within the heart's front half, clear of the breastbone, the ribs and the spine."""

    slices: slice
    rows: slice
    columns: slice
    scanned_mm: float  # of its height
    is_cut_below: bool
    has_lungs: bool

    @property
    def box(self) -> tuple[slice, slice, slice]:
        return self.slices, self.rows, self.columns


def find_heart(ct: Ct) -> Heart:
    """The heart rests on the diaphragm, where the lungs narrow. Without lungs, every slice may show it."""
    positions = np.array(ct.slice_positions_mm)
    sampled = sampled_slices(positions)
    coarse = coarsened(ct.hounsfield[sampled], ct.pixel_spacing_mm)
    body = cores(coarse > AIR_BELOW, THINNEST_MM)
    lungs = _lungs(coarse, body)
    has_lungs = np.percentile(lungs.sum(axis=(1, 2)), 90) * COARSE_MM**2 >= MIN_LUNG_MM2
    areas = _larger_lung_areas(lungs) if has_lungs else np.ones(len(sampled))

    dome, lung_base = _dome_and_base(areas, positions[sampled])
    shows_diaphragm = dome < len(areas) - 1
    floor = lung_base if coarse.shape[2] * COARSE_MM < NARROW_FIELD_MM else dome
    is_below_shoulders = np.maximum.accumulate(areas) >= BROAD_LUNG * areas.max()
    top = np.argmax(is_below_shoulders & (positions[sampled] > positions[sampled[floor]] - HEART_HEIGHT_MM))
    # After a shallow breath the lungs are broad for less than the heart's height.
    scanned = slice(0 if shows_diaphragm else sampled[top], sampled[floor] + 1)
    rows, columns = _front_half((lungs if has_lungs else body)[top : floor + 1], ct.pixel_spacing_mm)
    return Heart(
        slices=slice(int(sampled[top]), int(sampled[floor]) + 1),
        rows=rows,
        columns=columns,
        scanned_mm=min(float(np.gradient(positions)[scanned].sum()), HEART_HEIGHT_MM),
        is_cut_below=bool(not shows_diaphragm and np.ptp(areas) > ALIKE * areas.max()),
        has_lungs=bool(has_lungs),
    )


def sampled_slices(positions_mm: np.ndarray) -> np.ndarray:
    """No closer together than they need be, with the first and the last."""
    count = min(len(positions_mm), int(np.ptp(positions_mm) / COARSE_MM) + 2)
    return np.linspace(0, len(positions_mm) - 1, count).round().astype(int)


def coarsened(images: np.ndarray, spacing_mm: tuple[float, float]) -> np.ndarray:
    """Means over squares of COARSE_MM, which have little noise."""
    rows, columns = np.maximum(1, np.round(np.multiply(images.shape[1:], spacing_mm) / COARSE_MM)).astype(int)
    return np.array([cv2.resize(image, (columns, rows), interpolation=cv2.INTER_AREA) for image in images])


def cores(coarse: np.ndarray, width_mm: float) -> np.ndarray:
    """The least value in a square of this width, around each pixel."""
    width = round(width_mm / COARSE_MM)
    return ndimage.minimum_filter(coarse, (1, width, width), mode="constant")


def _lungs(coarse: np.ndarray, body: np.ndarray) -> np.ndarray:
    """Air within the body. Where a narrow field cuts the ribs off, it is told by being a little denser."""
    enclosed = _between(body, axis=1) & _between(body, axis=2)
    beside_body = _between(body.max(axis=2, keepdims=True), axis=1)  # not the mattress, which is as dense
    is_denser = ndimage.uniform_filter(coarse, (1, 3, 3)) > LUNG_ABOVE
    return cores((coarse < AIR_BELOW) & (enclosed | (beside_body & is_denser)), THINNEST_MM)


def _between(mask: np.ndarray, axis: int) -> np.ndarray:
    backwards = np.flip(np.maximum.accumulate(np.flip(mask, axis), axis), axis)
    return np.maximum.accumulate(mask, axis) & backwards


def _larger_lung_areas(lungs: np.ndarray) -> np.ndarray:
    """By slice. The heart itself narrows the other lung, well above the diaphragm."""
    by_column = lungs.sum(axis=1)
    sides = np.split(by_column, [round(np.mean(_extent(by_column.sum(axis=0))))], axis=1)
    return max(sides, key=np.sum).sum(axis=1)


def _dome_and_base(areas: np.ndarray, positions_mm: np.ndarray) -> tuple[int, int]:
    """The last slice before the diaphragm narrows the lung, and the lung's last. The scan may end first."""
    runs, _ = ndimage.label(areas >= LUNG_ENDS * areas.max())
    lung = np.flatnonzero(runs == runs[areas.argmax()])
    higher_up = np.interp(positions_mm - DOME_MM, positions_mm, areas)
    return int(lung[(areas >= BROAD_LUNG * higher_up)[lung]][-1]), int(lung[-1])


def _front_half(chest: np.ndarray, spacing_mm: tuple[float, float]) -> tuple[slice, slice]:
    """In the scan's own pixels: the middle half of the chest's width, and the front half of its depth."""
    front, back = _extent(chest.sum(axis=(0, 2))) * COARSE_MM
    right, left = _extent(chest.sum(axis=(0, 1))) * COARSE_MM
    side = (left - right) / 4
    rows = (round(mm / spacing_mm[0]) for mm in (front + CHEST_WALL_MM, (front + back) / 2))
    columns = (round(mm / spacing_mm[1]) for mm in (right + side, left - side))
    return slice(*rows), slice(*columns)


def _extent(counts: np.ndarray) -> np.ndarray:
    """The first and last index, leaving out strays."""
    return np.searchsorted(counts.cumsum(), counts.sum() * np.array([0.005, 0.995]))
