"""What a check tells other health systems. A number that its page withholds is not in it."""

from collections.abc import Iterable, Iterator
from datetime import UTC, date, datetime
from typing import TYPE_CHECKING, NamedTuple

from ml.inputs import reports, units
from ml.inputs.catalogue import CHOICES, INPUTS, LABS, QUANTITIES
from predictions.check import labels
from predictions.check.codes import BLOOD_PRESSURE_PANEL, PRESSURES, SMOKING
from predictions.check.presenter import CheckPresenter
from predictions.check.result import CheckInputs
from predictions.check.scores_presenter import remarks_on
from predictions.plan.scores import HEART_DEATH
from predictions.records.exported import (
    SNOMED,
    Amount,
    Category,
    Component,
    Concept,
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
CATEGORIES = (
    dict.fromkeys(LABS, Category.LABORATORY)
    | {each.name: Category.IMAGING for each in reports.HEART_TESTS}
    | dict.fromkeys(HISTORY, Category.SURVEY)
)
MEAN_PRESSURES = (Concept("Mean systolic pressure", "96608-5"), Concept("Mean diastolic pressure", "96609-3"))
LPA_BY_MASS = Concept(INPUTS["lpa"].label, "10835-7")


def risk_assessment(check: CheckPresenter) -> RiskAssessment:
    return RiskAssessment(
        method=f"CardioWeb heart check. Band: {check.band_label or 'none'}.",
        basis=list(_observations(check.inputs, check.day)),
        predictions=list(_predictions(check)),
        next_step=check.next_step.in_full if check.next_step else "",
        notes=[*check.why, check.calcium_percentile, *check.also, check.record.message],
    )


def _observations(inputs: CheckInputs, checked_on: date) -> Iterator[Observation]:
    dated = {name: checked_on for name in ("height_cm", *HISTORY) if name in inputs.answers} | inputs.dated
    days = {dated[name] for name in PRESSURES if name in dated}
    if inputs.has_home_average:
        yield home_average(inputs.carried["systolic_bp"].at, map(inputs.quantity, PRESSURES))
        days = set()
    for day in sorted(days):
        components = tuple(
            Component(_concept(name), _amount(name, inputs) if dated.get(name) == day else None)
            for name in PRESSURES
        )
        panel = Concept("Blood pressure", BLOOD_PRESSURE_PANEL)
        yield Observation(Category.VITAL_SIGNS, day, panel, components=components)
    for name, day in dated.items():
        if name not in PRESSURES:
            yield Observation(CATEGORIES.get(name, Category.VITAL_SIGNS), day, *_coded(name, inputs))
    yield Observation(
        Category.SOCIAL_HISTORY,
        checked_on,
        Concept("Smoking status", CHOICES["smoking"].loinc[0]),
        Concept(inputs.smoking, SMOKING[inputs.smoking][0], SNOMED),
    )


def home_average(until: datetime, numbers: Iterable[float | None]) -> Observation:
    """In UTC, so that the diary and a check that quotes it give one Observation."""
    parts = (
        Component(what, Amount(number, units.MMHG.code) if number else None)
        for what, number in zip(MEAN_PRESSURES, numbers, strict=True)
    )
    return Observation(
        Category.VITAL_SIGNS,
        until.astimezone(UTC),
        Concept("Blood pressure, home average", "96607-7"),
        components=tuple(parts),
        method="Average of readings self-measured at home, up to this time",
    )


def _coded(name: str, inputs: CheckInputs) -> tuple[Concept, Amount | Concept]:
    if name in CHOICES:
        return _concept(name), Concept(CHOICES[name].options[str(inputs.answers[name])])
    if name == "lpa" and inputs.unit_of(QUANTITIES[name]) == units.LPA_MG:  # no factor converts it truly
        return LPA_BY_MASS, Amount(units.LPA_MG.from_standard(inputs.quantity(name)), units.LPA_MG.code)
    return _concept(name), _amount(name, inputs)


def _concept(name: str) -> Concept:
    return Concept(INPUTS[name].label, *INPUTS[name].loinc[:1])


def _amount(name: str, inputs: CheckInputs) -> Amount:
    return Amount(inputs.quantity(name), QUANTITIES[name].units[0].code)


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
