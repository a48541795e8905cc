"""What makes a scan's score doubtful, though the scan can be read."""

import numpy as np
from scipy import ndimage

from ml.ct.grades import Caveat
from ml.readers.dicom.ct.contents import AIR_BELOW, SPINE_DEPTH
from ml.readers.dicom.ct.refusals import ASK
from ml.readers.exams import Ct
from ml.refusal import Refusal

MIN_COVERAGE_MM, HEART_MM = 60, 90
MAX_NOISE_HU = 30
FAINTLY_DYED = (80, 130)  # plain blood is about 45, and the liver about 60
POOL_MM = 20
SAMPLE_MM = 2  # pixels that are closer together share their noise
SAMPLED_SLICES = 12


def require_coverage(ct: Ct) -> None:
    if (mm := _coverage_mm(ct)) < MIN_COVERAGE_MM:
        raise Refusal(
            f"This CT scan covers only {mm:.0f} mm, which is too little of the heart to be scored. "
            f"Upload the whole series. {ASK}"
        )


def caveats(ct: Ct) -> list[Caveat]:
    down, across = (max(1, round(SAMPLE_MM / mm)) for mm in ct.pixel_spacing_mm)
    sample = ct.hounsfield[:: max(1, len(ct.hounsfield) // SAMPLED_SLICES), ::down, ::across].astype(float)
    smooth = ndimage.uniform_filter(sample, (1, 5, 5))
    found: dict[Caveat, bool] = {
        "short": _coverage_mm(ct) < HEART_MM,
        "grainy": _noise_hu(sample, smooth) > MAX_NOISE_HU,
        "dye": _has_bright_pool(smooth, round(POOL_MM / (down * ct.pixel_spacing_mm[0]))),
    }
    return [name for name, applies in found.items() if applies]


def _coverage_mm(ct: Ct) -> float:
    return float(np.gradient(ct.slice_positions_mm).sum())


def _noise_hu(sample: np.ndarray, smooth: np.ndarray) -> float:
    """The standard deviation in soft tissue, from a median, which edges don't move."""
    steps = abs(np.diff(sample))[abs(smooth[:, :, 1:]) < 130]
    return float(1.4826 * np.median(steps) / np.sqrt(2)) if steps.size else 0


def _has_bright_pool(smooth: np.ndarray, width: int) -> bool:
    bright = (smooth >= FAINTLY_DYED[0]) & (smooth < FAINTLY_DYED[1])
    depth = ((smooth > AIR_BELOW).mean(axis=2) > 0.1).cumsum(axis=1)
    before_spine = depth < SPINE_DEPTH * depth[:, -1:]
    return bool(
        (ndimage.minimum_filter(bright, (1, width, width), mode="constant").any(axis=2) & before_spine).any()
    )
