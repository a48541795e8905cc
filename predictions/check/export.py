"""What a check tells other health systems. A number that its page withholds is not in it."""

from collections.abc import Iterator
from datetime import date
from typing import TYPE_CHECKING, NamedTuple

from accounts.wording import say
from ml.inputs import reports
from ml.inputs.catalogue import QUANTITIES
from predictions.check import labels
from predictions.check.codes import PRESSURES
from predictions.check.observations import blood_pressure, home_average, observation_of
from predictions.check.presenter import CheckPresenter
from predictions.check.result import CheckInputs
from predictions.check.scores_presenter import remarks_on
from predictions.plan.scores import HEART_DEATH
from predictions.records.exported import (
    Observation,
    Prediction,
    RiskAssessment,
)

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class Method(NamedTuple):
    name: "StrOrPromise"
    counts: "StrOrPromise"
    years: int = 10


SCORES = {
    f"prevent_{outcome}_{years}y": Method("PREVENT", counts, years)
    for outcome, counts in labels.PREVENT_OUTCOMES.items()
    for years in (10, 30)
} | {name: Method(label, counts) for name, (label, counts) in labels.OTHER_SCORES.items()}

HISTORY = (*(each.name for each in (*reports.HEART_HISTORY, *reports.RISK_ENHANCERS)), "atrial_fibrillation")


def risk_assessment(check: CheckPresenter) -> RiskAssessment:
    return RiskAssessment(
        method=f"CardioWeb heart check. Band: {check.band_label or 'none'}.",
        basis=list(_observations(check.inputs, check.day)),
        predictions=list(_predictions(check)),
        next_step=check.next_step.in_full if check.next_step else "",
        notes=[*check.why, check.calcium_percentile, *check.also, say(check.record.message)],
    )


def _observations(inputs: CheckInputs, checked_on: date) -> Iterator[Observation]:
    dated = {
        name: checked_on for name in ("height_cm", "smoking", *HISTORY) if name in inputs.answers
    } | inputs.dated
    days = {dated[name] for name in PRESSURES if name in dated}
    if inputs.has_home_average:
        yield home_average(inputs.carried["systolic_bp"].at, map(inputs.quantity, PRESSURES))
        days = set()
    for day in sorted(days):
        numbers = (inputs.quantity(name) if dated.get(name) == day else None for name in PRESSURES)
        yield blood_pressure(day, numbers)
    for name, day in dated.items():
        if name not in PRESSURES:
            unit = inputs.unit_of(QUANTITIES[name]).label if name in QUANTITIES else ""
            yield observation_of(name, inputs.answers[name], unit, day)


def _predictions(check: CheckPresenter) -> Iterator[Prediction]:
    estimates = [(check.assessment.heart_death, Method(check.record.model_version, HEART_DEATH))]
    estimates += [(score, SCORES[name]) for name, score in check.assessment.scores.items()]
    for estimate, method in estimates:
        if estimate and estimate.value is not None:
            yield Prediction(
                outcome=f"{method.counts} within {method.years} years",
                risk=estimate.value,
                from_age=check.inputs.age,
                years=method.years,
                rationale=" ".join([f"{method.name}: {100 * estimate.value:.2f}%.", *remarks_on(estimate)]),
            )
