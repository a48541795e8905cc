"""One check's whole result: its scores, and what the plan advises from its answers alone."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from datetime import date
from functools import cached_property

from ml.band import BY_SLUG, Band
from ml.inputs.people import People
from ml.plan import build, findings
from ml.plan.case import Case
from ml.plan.for_clinicians import risk_enhancers
from ml.plan.rules.risk import HEART_AGE_GAP
from ml.plan.rules.rule import TODAY
from ml.plan.standing_scores import calcium_percentile
from ml.plan.types import Reason, Step, Topic
from ml.risk import assessment
from ml.risk.assessment import Assessment
from ml.stored import Stored
from ml.tabular.risk_model import RiskModel
from ml.wording import Message


class AdvisedStep(Stored):
    action: Message
    deadline: Message | None  # None where the action names its own
    explanation: list[Message]
    within_days: int
    is_emergency: bool
    is_recheck: bool  # it is given only for want of any other


class Advice(Stored):
    """As it was given on the day. Later facts and later rules leave it alone."""

    band: Band | None
    band_is_at_least: bool
    reasons: list[Message]  # for the band
    steps: list[AdvisedStep]  # most urgent first
    notes: list[Message]
    risk_enhancers: list[Message]  # those that no note speaks of
    calcium_percentile: Message | None
    may_reassure: bool


class CheckResult(Assessment):
    advice: Advice
    model_band: Band | None = None

    @property
    def band(self) -> Band | None:
        return self.advice.band


@dataclass(frozen=True)
class SingleCheck:
    answers: Mapping[str, float | str]
    day: date
    offered: Collection[str]
    measured_on: Mapping[str, date] = field(default_factory=dict)  # by fact, where that is not `day`

    @cached_property
    def person(self) -> People:
        return People.from_answers(self.answers)

    def before_model(self) -> CheckResult:
        """All that needs no worker, so that an emergency shows at once."""
        return CheckResult(
            **dict(assessment.from_guidelines(self.person, self.offered)), advice=self._advice({})
        )

    def with_model(self, so_far: CheckResult, model: RiskModel) -> CheckResult:
        result = assessment.with_model(so_far, model, self.person)
        own = result.explained
        risk, heart_age = (own.value, own.heart_age) if own else (None, None)
        found = findings.of_model(model, self.person, risk, heart_age)
        model_band = BY_SLUG.get(str(found["model_band"]))
        # Beside a guideline score, the plan takes nothing from our model but an old heart age.
        has_old_heart = (heart_age or 0) >= self.person["age"][0] + HEART_AGE_GAP
        advice = so_far.advice if so_far.headline and not has_old_heart else self._advice(found)
        return result.model_copy(update={"advice": advice, "model_band": model_band})

    def _advice(self, found: Mapping[str, float | str | None]) -> Advice:
        facts = build.facts_of_answers({**self.answers, **found}, self.day, self.measured_on)
        return _advice_of(build.case_of(facts, self.day, offered=self.offered))


def _advice_of(case: Case) -> Advice:
    triage, notes, percentile = build.triage(case), build.notes(case), calcium_percentile(case)
    noted = [note.fact_names for note in notes]
    return Advice(
        band=triage.band,
        band_is_at_least=triage.band_is_at_least,
        reasons=[reason.text for reason in triage.reasons if reason.band is not None],
        steps=[_advised(step) for step in triage.steps],
        notes=[note.text for note in notes],
        risk_enhancers=[each.text for each in risk_enhancers(case) if each.fact_names not in noted],
        calcium_percentile=percentile.text if percentile else None,
        may_reassure=triage.may_reassure,
    )


def _advised(step: Step) -> AdvisedStep:
    """A reason that gives no band is not listed with the band, so it goes with its step."""
    leading = 1 if step.allowed_days == TODAY else len(step.reasons)  # nothing routine delays urgent advice
    before, after = step.reasons[:leading], step.reasons[leading:]
    return AdvisedStep(
        action=step.action,
        deadline=step.deadline,
        explanation=[*_without_band(before), step.detail, *_without_band(after)],
        within_days=step.within_days,
        is_emergency=step.is_emergency,
        is_recheck=step.key == Topic.RECHECK,
    )


def _without_band(reasons: list[Reason]) -> list[Message]:
    return [reason.text for reason in reasons if reason.band is None]
