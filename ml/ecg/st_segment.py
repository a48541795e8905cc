"""ST elevation, by the Fourth Universal Definition of Myocardial Infarction (Thygesen et al. 2018).

It is measured, since the network misses it: its training data holds few acute infarcts.
"""

from itertools import pairwise

import numpy as np

from ml.ecg.beats import HERTZ
from ml.ecg.waves import Waves
from ml.readers.exams import LEADS, Subject

CONTIGUOUS = (
    ("I", "aVL"),
    ("II", "aVF"),
    ("III", "aVF"),
    *pairwise(LEADS[6:]),
)
LIMIT_MV = 0.1
BROAD_QRS_S = 0.13
SHARE_OF_S_WAVE = 0.25  # a bundle branch block raises the ST segment after a deep S wave by itself


def elevated(waves: Waves, subject: Subject) -> dict[str, float]:
    """The millimetres in each lead that is over its limit along with a neighbour."""
    limits = np.array([_v2_v3_limit(subject) if lead in ("V2", "V3") else LIMIT_MV for lead in LEADS])
    if waves.qrs.shape[1] >= BROAD_QRS_S * HERTZ:
        limits = np.maximum(limits, -SHARE_OF_S_WAVE * waves.qrs.min(axis=1))
    # The lowest point, so that neither a notch at the J point nor the start of a tall T wave counts.
    levels = waves.st.min(axis=1)
    over = {lead for lead, is_over in zip(LEADS, levels >= limits, strict=True) if is_over}
    paired = {lead for pair in CONTIGUOUS if over.issuperset(pair) for lead in pair}
    return {lead: round(10 * float(mv), 1) for lead, mv in zip(LEADS, levels, strict=True) if lead in paired}


def _v2_v3_limit(subject: Subject) -> float:
    """The lower limit, where sex or age is unknown."""
    if subject.sex != "male":
        return 0.15
    return 0.25 if subject.age_years is not None and subject.age_years < 40 else 0.2
