"""CKD-EPI 2021 creatinine eGFR. Inker et al., NEJM 2021;385:1737."""

import numpy as np

ADULT = 18
SCALE, AGE_BASE, EXPONENT_ABOVE = 142, 0.9938, -1.2
# For women, then men.
KAPPA = np.array([0.7, 0.9])
EXPONENT_BELOW = np.array([-0.241, -0.302])
SEX_FACTOR = np.array([1.012, 1])


def egfr(*, male: np.ndarray, age: np.ndarray, creatinine: np.ndarray) -> np.ndarray:
    """mL/min/1.73 m², unrounded, from mg/dL. NaN for a child."""
    ratio = creatinine / KAPPA[male]
    exponent = np.where(ratio < 1, EXPONENT_BELOW[male], EXPONENT_ABOVE)
    return np.where(age >= ADULT, SCALE * ratio**exponent * AGE_BASE**age * SEX_FACTOR[male], np.nan)
