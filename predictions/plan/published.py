"""The plan as other programs get it: from the API, in the FHIR export and in the account's download."""

from collections.abc import Iterator
from datetime import date
from typing import Literal

from pydantic import BaseModel, Field

from accounts.export import HeldFile, json_file
from accounts.models import User
from accounts.wording import say
from ml.plan.facts import Value
from ml.plan.types import (
    Condition,
    MedicineAdvice,
    Plan,
    Reason,
    Status,
    Step,
    StrokeRisk,
    Suggestion,
    Topic,
    Verdict,
)
from predictions.plan.stored import plan_of


class PublishedReason(BaseModel):
    text: str
    record_id: str | None = Field(description="The newest of the records behind it.")
    record_ids: list[str]
    unchecked: bool = Field(description="It rests on a model's finding that no clinician has checked.")


class PublishedStep(BaseModel):
    key: Topic
    action: str
    detail: str
    deadline: str
    due: date
    within_days: int
    is_overdue: bool
    is_emergency: bool
    reasons: list[PublishedReason]


class PublishedTarget(BaseModel):
    key: str
    label: str
    current: Value = Field(description="In standard units. A blood pressure is a pair.")
    goal: Value
    is_met: bool | None
    text: str


class PublishedSuggestion(BaseModel):
    title: str
    help: str


class PublishedCondition(BaseModel):
    key: Condition
    status: Status
    evidence: list[PublishedReason]


class PublishedAdvice(BaseModel):
    verdict: Verdict | None
    guideline: str
    recommendation_class: str
    rule: str


class PublishedStrokeRisk(BaseModel):
    cha2ds2_va: int
    is_at_least: bool
    anticoagulation: Verdict | None
    rule: str


class ForClinician(BaseModel):
    next_step: str | None
    reasons: list[str]
    statin: PublishedAdvice
    bp_medicine: PublishedAdvice
    stroke_risk: PublishedStrokeRisk | None = Field(description="With atrial fibrillation only.")
    risk_enhancers: list[str]


class PublishedPlan(BaseModel):
    made_on: date
    band: Literal["low", "borderline", "raised", "high"] | None
    band_is_at_least: bool = Field(description="No score applies, so the risk may be higher.")
    within_days: int | None = Field(description="For the next step. 0 is today, or overdue.")
    next_step: str | None
    reasons: list[PublishedReason] = Field(description="Highest band first.")
    steps: list[PublishedStep] = Field(description="Most urgent first.")
    notes: list[PublishedReason]
    targets: list[PublishedTarget]
    questions: list[PublishedSuggestion]
    habits: list[PublishedSuggestion]
    conditions: list[PublishedCondition]
    scores: dict[str, float] = Field(description="Those that stand today. Risks run from 0 to 1.")
    uses_home_average: bool = Field(description="Blood pressure here, and in the scores, is a home average.")
    for_clinician: ForClinician | None = Field(description="Only for a clinician who names a patient.")


def publish(plan: Plan, *, for_clinician: bool = False) -> PublishedPlan:
    step = plan.next_step
    return PublishedPlan.model_validate(
        {
            "made_on": plan.made_on,
            "band": None if plan.band is None else plan.band.slug,
            "band_is_at_least": plan.band_is_at_least,
            "within_days": step and step.within_days,
            "next_step": step and say(step.action),
            "reasons": _reasons(plan.reasons),
            "steps": list(map(_step, plan.steps)),
            "notes": _reasons(plan.notes),
            "targets": [
                dict(target) | {"label": say(target.label), "text": say(target.text)}
                for target in plan.targets
            ],
            "questions": _suggestions(plan.questions),
            "habits": _suggestions(plan.habits),
            "conditions": [dict(each) | {"evidence": _reasons(each.evidence)} for each in plan.conditions],
            "scores": {
                name: score.estimate.value
                for name, score in plan.scores.items()
                if score.estimate.value is not None
            },
            "uses_home_average": plan.home_average is not None,
            "for_clinician": _for_clinician(plan) if for_clinician else None,
        }
    )


def plan_files(patient: User) -> Iterator[HeldFile]:
    if (plan := plan_of(patient.pk)).facts:
        yield json_file("plan.json", publish(plan).model_dump(mode="json", exclude={"for_clinician"}))


def _reasons(reasons: list[Reason]) -> list[PublishedReason]:
    return [
        PublishedReason(
            text=say(reason.text),
            record_id=next(iter(reason.record_ids), None),
            record_ids=reason.record_ids,
            unchecked=reason.unchecked,
        )
        for reason in reasons
    ]


def _step(step: Step) -> PublishedStep:
    words = {"action": say(step.action), "detail": say(step.detail), "deadline": say(step.deadline)}
    return PublishedStep.model_validate(dict(step) | words | {"reasons": _reasons(step.reasons)})


def _suggestions(suggestions: list[Suggestion]) -> list[PublishedSuggestion]:
    return [PublishedSuggestion(title=say(each.title), help=say(each.help)) for each in suggestions]


def _for_clinician(plan: Plan) -> ForClinician:
    return ForClinician(
        next_step=say(plan.next_step.clinical_action) if plan.next_step else None,
        reasons=[say(reason.clinical_text) for reason in plan.reasons],
        statin=_advice(plan.statin),
        bp_medicine=_advice(plan.bp_medicine),
        stroke_risk=_stroke_risk(plan.stroke_risk) if plan.stroke_risk else None,
        risk_enhancers=[say(reason.clinical_text) for reason in plan.risk_enhancers],
    )


def _advice(advice: MedicineAdvice) -> PublishedAdvice:
    return PublishedAdvice(
        verdict=advice.verdict,
        guideline=advice.guideline,
        recommendation_class=advice.recommendation_class,
        rule=" ".join(map(say, [advice.rule, *advice.notes])),
    )


def _stroke_risk(risk: StrokeRisk) -> PublishedStrokeRisk:
    return PublishedStrokeRisk(
        cha2ds2_va=risk.points,
        is_at_least=risk.is_at_least,
        anticoagulation=risk.anticoagulation,
        rule=say(risk.rule),
    )
