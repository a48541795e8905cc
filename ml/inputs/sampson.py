"""LDL cholesterol from a standard lipid panel. Sampson et al., doi:10.1001/jamacardio.2020.0013."""

import numpy as np

HIGHEST_TRIGLYCERIDES = 800


def ldl(*, total: np.ndarray, hdl: np.ndarray, triglycerides: np.ndarray) -> np.ndarray:
    """All in mg/dL. NaN beyond the equation's range, and where it gives an impossible value."""
    vldl = triglycerides / 8.56 + triglycerides * (total - hdl) / 2140 - triglycerides**2 / 16100
    value = total / 0.948 - hdl / 0.971 - vldl - 9.44
    return np.where((triglycerides <= HIGHEST_TRIGLYCERIDES) & (value > 0) & (value < total), value, np.nan)
