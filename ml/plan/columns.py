"""The plan's figures for many people at once, as if everything about them had been measured today."""

from dataclasses import dataclass

import numpy as np

from ml.guidelines import cha2ds2_va
from ml.plan import treatment
from ml.plan.profile import Profile
from ml.plan.rules import RULES
from ml.plan.rules.risk import RECHECKS
from ml.plan.rules.rule import Action
from ml.plan.score_band import NO_BAND
from ml.plan.types import Verdict

_BANDS = np.array([NO_BAND if rule.band is None else rule.band for rule in RULES], np.int8)
# The rules that call for a step, the most urgent first.
_BY_URGENCY = sorted(
    ((index, rule.action) for index, rule in enumerate(RULES) if rule.action), key=lambda pair: pair[1].order
)


@dataclass(frozen=True)
class PlanColumns:
    band: np.ndarray  # or NO_BAND
    next_action: list[Action | None]
    statin: list[Verdict | None]
    bp_medicine: list[Verdict | None]
    ldl_goal: np.ndarray
    cha2ds2_va: np.ndarray  # NaN without atrial fibrillation


def holding(people: Profile) -> np.ndarray:
    """Whether each rule holds, shaped (rule, person)."""
    return np.array([rule.applies(people) for rule in RULES])


def bands(holds: np.ndarray) -> np.ndarray:
    return np.where(holds, _BANDS[:, None], NO_BAND).max(axis=0)


def plan_columns(people: Profile) -> PlanColumns:
    holds = holding(people)
    choices: list[tuple[np.ndarray, Action | None]] = [
        *((holds[index], action) for index, action in _BY_URGENCY),
        *((applies(people), action) for applies, action in RECHECKS),
        (np.ones(len(people), bool), None),
    ]
    masks, actions = zip(*choices, strict=True)
    statin, bp_medicine = (
        [medicine.rows[index].verdict for index in medicine.fired(people).tolist()]
        for medicine in (treatment.STATIN, treatment.BP_MEDICINE)
    )
    return PlanColumns(
        band=bands(holds),
        next_action=[actions[index] for index in np.argmax(masks, axis=0).tolist()],
        statin=statin,
        bp_medicine=bp_medicine,
        ldl_goal=treatment.ldl_goal(people),
        cha2ds2_va=np.where(people.fibrillates, cha2ds2_va.points(people), np.nan),
    )
