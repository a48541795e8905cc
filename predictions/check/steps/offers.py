"""Which steps a person is offered, and in what order."""

from typing import NamedTuple

from django.utils import timezone
from django.utils.translation import gettext as _

from ml.band import Band
from ml.plan.single_check import CheckResult
from ml.risk.assessment import HEADLINES
from ml.risk.explain import MEASUREMENTS
from ml.tabular.risk_model import YOUNGEST
from predictions.check.result import CheckInputs
from predictions.check.scores_presenter import needs_in_words
from predictions.check.steps.declared import BLOOD_PRESSURE, BLOOD_SUGAR, PAST_ILLNESS, STEPS, SYMPTOMS, Step
from predictions.models import Record

PAST_ILLNESS_IS_RARE_UNDER = 40


class Offer(NamedTuple):
    step: Step
    why: str


def takes_steps(check: Record) -> bool:
    """A step adds to the check itself, so its answers take the check's time.

    That is true only on the same day, and while nothing has come after it.
    """
    if check.entered_by_name or timezone.localdate(check.occurred_at) != timezone.localdate():
        return False
    return Record.objects.history_of(check.patient_id).values_list("pk", flat=True).first() == check.pk


def offers(inputs: CheckInputs, result: CheckResult) -> list[Offer]:
    """First what could change the advice at once, then what a guideline needs, then what our model would."""
    if inputs.age < YOUNGEST:
        return []
    needs = _guideline_needs(result)
    sharpest = result.explained and result.explained.sharpest
    tells_most = set(MEASUREMENTS[sharpest.test]) if sharpest else set()
    needed = [step for step in STEPS if needs.intersection(step.names)]
    unsettled = [step for step in STEPS if inputs.answers.keys().isdisjoint(step.settled_by or step.names)]
    sharpening = [step for step in unsettled if tells_most.intersection(step.names)]
    pressing = [step for step in _pressing(inputs, result) if step in unsettled]

    def why(step: Step) -> str:
        if step in needed:
            lacking = {"needs": needs_in_words([name for name in step.names if name in needs])}
            if result.headline:
                return _("With %(needs)s, we could use your own region's guideline.") % lacking
            return _("To give your chance of a heart attack or stroke, we need %(needs)s.") % lacking
        return (
            _("Of the tests left out, this would tell our model most.")
            if step in sharpening
            else str(step.why)
        )

    ordered = {step.key: step for step in (*pressing, *needed, *sharpening, *unsettled)}
    return [Offer(step, why(step)) for step in ordered.values()]


def _pressing(inputs: CheckInputs, result: CheckResult) -> list[Step]:
    if inputs.is_pregnant:
        return [BLOOD_PRESSURE, SYMPTOMS, PAST_ILLNESS]
    may_hide_illness = inputs.age >= PAST_ILLNESS_IS_RARE_UNDER and result.band != Band.HIGH
    return [
        *([PAST_ILLNESS] if may_hide_illness else []),
        SYMPTOMS,
        BLOOD_PRESSURE,
        *([BLOOD_SUGAR] if inputs.said_yes("diabetes") else []),
    ]


def _guideline_needs(result: CheckResult) -> set[str]:
    """What the best score for this person still lacks. Nothing, once it has a number."""
    for name in HEADLINES:
        if (score := result.scores.get(name)) and (score.needs or name == result.headline):
            return set(score.needs)
    return set()
