"""Judges from its pixels whether a CT shows a chest without contrast dye, since tags often don't say."""

import numpy as np
from scipy import ndimage

from ml.readers.dicom.ct.refusals import ASK, CONTRAST, NOT_CHEST
from ml.readers.exams import Ct
from ml.refusal import Refusal

COARSE_MM = 2.5
AIR_BELOW = -500
LUNG_ABOVE = -950
SOFT_TISSUE = (-200, 600)  # a body's upper quartile; without its rescale it is about 1,000
MIN_LUNG_MM2 = 1500
DYED_BLOOD = 110  # plain blood is about 45
POOL_MM = 15  # wider than a rib, a calcified artery or a valve's leaflet
MIN_POOL_ML = 1.5  # of what is left once that width is peeled off
CHEST_WALL_MM = 25
SPINE_DEPTH = 0.55  # marrow is as bright as dyed blood, and lies behind this share of the body's depth


def require_a_plain_chest(ct: Ct, *, named_so: bool) -> None:
    coarse, (row_mm, column_mm) = _coarse(ct)

    def cores(mask: np.ndarray, width_mm: float) -> np.ndarray:
        size = (1, max(2, round(width_mm / row_mm)), max(2, round(width_mm / column_mm)))
        return ndimage.minimum_filter(mask, size, mode="constant")

    body = cores(coarse > AIR_BELOW, 10)  # without the table and the blanket
    below_skin = np.maximum.accumulate(body, axis=1)
    depth_mm = below_skin.cumsum(axis=1, dtype=np.int16) * np.float32(row_mm)
    rows = body.max(axis=2)
    front, back = rows.argmax(axis=1), rows.shape[1] - rows[:, ::-1].argmax(axis=1)
    before_spine = np.arange(rows.shape[1]) < (front + SPINE_DEPTH * (back - front))[:, None]
    pool = cores(coarse >= DYED_BLOOD, POOL_MM) & (depth_mm > CHEST_WALL_MM) & before_spine[:, :, None]
    pool_ml = pool.sum(axis=(1, 2)) @ np.gradient(ct.slice_positions_mm) * row_mm * column_mm / 1000

    if not body.any() or not SOFT_TISSUE[0] <= np.percentile(coarse[body], 75) <= SOFT_TISSUE[1]:
        raise Refusal(f"This CT scan's values are not those of a body in Hounsfield units. {ASK}")
    enclosed = below_skin & np.maximum.accumulate(body[:, ::-1], axis=1)[:, ::-1]
    lung = cores((coarse < AIR_BELOW) & (enclosed | (coarse > LUNG_ABOVE)), 10)
    has_lungs = np.percentile(lung.sum(axis=(1, 2)), 80) * row_mm * column_mm >= MIN_LUNG_MM2
    if not (has_lungs or named_so):
        raise Refusal(NOT_CHEST)
    if pool_ml >= MIN_POOL_ML:
        raise Refusal(CONTRAST)


def _coarse(ct: Ct) -> tuple[np.ndarray, tuple[float, float]]:
    """Block means, which have little noise."""
    down, across = (max(1, round(COARSE_MM / mm)) for mm in ct.pixel_spacing_mm)
    slices, rows, columns = ct.hounsfield.shape
    whole = ct.hounsfield[:, : rows // down * down, : columns // across * across]
    if not whole.size:
        raise Refusal(NOT_CHEST)
    bands = whole.reshape(slices, rows // down, down, -1).sum(axis=2, dtype=np.int32)
    blocks = np.sum([bands[:, :, offset::across] for offset in range(across)], axis=0, dtype=np.float32)
    return np.asarray(blocks) / np.float32(down * across), (
        down * ct.pixel_spacing_mm[0],
        across * ct.pixel_spacing_mm[1],
    )
