"""Judges from its pixels whether a CT shows a chest without contrast dye, since tags often don't say."""

import numpy as np
from scipy import ndimage

from ml.readers.dicom.ct.heart import (
    AIR_BELOW,
    COARSE_MM,
    Heart,
    coarsened,
    cores,
    find_heart,
    sampled_slices,
)
from ml.readers.dicom.ct.refusals import ASK, CONTRAST, NOT_CHEST
from ml.readers.exams import Ct
from ml.refusal import Refusal
from ml.wording import gettext_noop as _

SOFT_TISSUE = (-200, 600)  # a body's upper quartile; without its rescale it is about 1,000
DYED_BLOOD = 110  # plain blood is about 45
POOL_MM = 15  # wider than a calcified artery or a valve's leaflet
MIN_POOL_ML = 1.5  # of what is left once that width is peeled off


def require_a_plain_chest(ct: Ct, *, named_so: bool) -> None:
    sample = ct.hounsfield[:, ::4, ::4]
    body = sample[ndimage.binary_erosion(sample > AIR_BELOW, np.ones((1, 3, 3)))]  # without the table
    if not body.size or not SOFT_TISSUE[0] <= np.percentile(body, 75) <= SOFT_TISSUE[1]:
        raise Refusal(_("This CT scan's shades of grey are not those of a body."), ASK)
    heart = find_heart(ct)
    if not (heart.has_lungs or named_so):
        raise Refusal(NOT_CHEST)
    if blood_hu(ct, heart) >= DYED_BLOOD:
        raise Refusal(CONTRAST)


def blood_hu(ct: Ct, heart: Heart) -> float:
    """The density of the heart's brightest pool, or 0 if too little of the heart shows to hold one."""
    images = ct.hounsfield[heart.box]
    if not images.size:
        return 0
    sampled = sampled_slices(np.array(ct.slice_positions_mm[heart.slices]))
    coarse = ndimage.median_filter(coarsened(images[sampled], ct.pixel_spacing_mm), (1, 3, 3))
    pools = np.sort(cores(coarse, POOL_MM), axis=None)[::-1]
    step_mm = np.gradient(ct.slice_positions_mm)[heart.slices].sum() / len(sampled)
    needed = int(1000 * MIN_POOL_ML / (step_mm * COARSE_MM**2))
    return float(pools[needed]) if needed < len(pools) else 0
