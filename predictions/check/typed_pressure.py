"""Advice on a blood pressure as it is typed into the form, where it can't wait for the result."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date

from django.core.exceptions import ValidationError

from accounts.wording import say
from ml.plan.build import plan_for_answers
from ml.plan.home_monitoring import Measured, is_emergency_if_pregnant
from ml.plan.rules.rule import TODAY
from ml.plan.types import Plan, Topic
from predictions.check.codes import PRESSURES
from predictions.check.form import ANSWER_FIELDS, as_meant
from predictions.check.layout import ONLY_AFTER

ANSWERS_USED = ("age", "sex", "pregnant", *PRESSURES)  # check.js sends these


@dataclass(frozen=True)
class StepForToday:
    why: str
    action: str
    detail: str
    is_emergency: bool


@dataclass(frozen=True)
class PressureAdvice:
    step_for_today: StepForToday | None
    is_emergency_if_pregnant: bool


def advice_on(typed: Mapping[str, str], day: date) -> PressureAdvice:
    answers = as_meant(_readable_answers(typed))
    plan = plan_for_answers(answers, day, offered=())
    systolic, diastolic = (float(answers[name]) if name in answers else None for name in PRESSURES)
    return PressureAdvice(
        _step_for_today(plan), is_emergency_if_pregnant(plan, Measured(systolic, diastolic, None), day)
    )


def _step_for_today(plan: Plan) -> StepForToday | None:
    for step in plan.steps:
        if step.key == Topic.BLOOD_PRESSURE and step.within_days == TODAY:
            why, action, detail = (say(text) for text in (step.reasons[0].text, step.action, step.detail))
            return StepForToday(why, action, detail, step.is_emergency)
    return None


def _readable_answers(typed: Mapping[str, str]) -> dict[str, float | str]:
    """A half-typed number, such as the 12 of 125, is out of range, so it counts as unknown."""
    answers: dict[str, float | str] = {}
    for name in ANSWERS_USED:
        if name in ONLY_AFTER:
            asked_first, needed = ONLY_AFTER[name]
            if answers.get(asked_first) != needed:
                continue
        field = ANSWER_FIELDS[name]
        with suppress(ValidationError):
            if (answer := field.clean(field.widget.value_from_datadict(typed, {}, name))) is not None:
                answers[name] = answer
    return answers
