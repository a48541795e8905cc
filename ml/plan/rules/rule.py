"""The shape of a rule. A patient's words are for a reading age of 12, name no drug, and never stop a medicine."""

from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass, field

import numpy as np

from ml.band import Band
from ml.plan.profile import Profile
from ml.plan.types import Topic

TODAY, FEW_DAYS, WEEK, FORTNIGHT, MONTH, QUARTER, HALF_YEAR, YEAR = 0, 3, 7, 14, 30, 90, 180, 365
RECENT_DAYS = 1  # an exam from before yesterday is old

Test = Callable[[Profile], np.ndarray]


@dataclass(frozen=True)
class Action:
    """Its words name no deadline but today's, since one visit may serve several steps."""

    days: int
    text: str
    detail: str
    clinical_text: str
    is_emergency: bool = False

    @property
    def order(self) -> tuple[int, bool]:
        """An emergency comes before anything else that is for today."""
        return self.days, not self.is_emergency


@dataclass(frozen=True, eq=False)
class Finding:
    """Something that is true of some people, in a patient's words and a clinician's."""

    inputs: tuple[str, ...]  # of findings with the same inputs, only the gravest is shown
    applies: Test
    text: str
    clinical_text: str
    outweighs: tuple[str, ...] = field(
        default=(), kw_only=True
    )  # the inputs of findings that it says already


@dataclass(frozen=True, eq=False)
class Rule(Finding):
    """A finding that calls for a step. Give it no upper limit, so that it holds beside any graver one."""

    _: KW_ONLY
    topic: Topic
    action: Action | None
    band: Band | None = None
    if_old: Action | None = None  # takes the place of `action` where the first input is from an old exam
