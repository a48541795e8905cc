"""What makes a scan's score doubtful, though the scan can be read. Each is judged at the heart."""

import numpy as np
from scipy import ndimage

from ml.ct.grades import Caveat
from ml.readers.dicom.ct.contents import blood_hu
from ml.readers.dicom.ct.heart import Heart
from ml.readers.dicom.ct.refusals import ASK
from ml.readers.exams import WHOLE_EXAM, Ct
from ml.refusal import Refusal
from ml.wording import gettext_noop as _
from ml.wording import message

MIN_COVERAGE_MM = 60
ARTERIES_MM = 90  # from the left main down to the diaphragm
MAX_NOISE_HU = 30
FAINTLY_DYED = 80  # plain blood is about 45, and the liver about 60
SAMPLE_MM = 2  # pixels that are closer together share their noise
SAMPLED_SLICES = 12


def require_coverage(heart: Heart) -> None:
    if heart.scanned_mm < MIN_COVERAGE_MM:
        raise Refusal(
            message(
                _(
                    "This CT scan covers only %(mm)s mm at the level of the heart, which is too little to be scored."
                ),
                mm=round(heart.scanned_mm),
            ),
            WHOLE_EXAM,
            ASK,
        )


def caveats(ct: Ct, heart: Heart) -> list[Caveat]:
    found: dict[Caveat, bool] = {
        "short": heart.is_cut_below or heart.scanned_mm < ARTERIES_MM,
        "grainy": noise_hu(ct, heart) > MAX_NOISE_HU,
        "dye": blood_hu(ct, heart) >= FAINTLY_DYED,
    }
    return [name for name, applies in found.items() if applies]


def noise_hu(ct: Ct, heart: Heart) -> float:
    """The standard deviation in soft tissue, from a median, which edges don't move."""
    images = ct.hounsfield[heart.box]
    down, across = (max(1, round(SAMPLE_MM / mm)) for mm in ct.pixel_spacing_mm)
    sample = images[:: max(1, len(images) // SAMPLED_SLICES), ::down, ::across].astype(float)
    smooth = ndimage.uniform_filter(sample, (1, 5, 5))
    steps = abs(np.diff(sample))[abs(smooth[:, :, 1:]) < 130]
    return float(1.4826 * np.median(steps) / np.sqrt(2)) if steps.size else 0
