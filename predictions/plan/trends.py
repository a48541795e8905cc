"""Charts of a patient's checks over time."""

from django.utils.translation import gettext as _

from accounts.models import User
from ml.estimate import PersonEstimate
from ml.inputs.catalogue import QUANTITIES
from ml.inputs.units import Unit
from predictions.check import labels, numbers
from predictions.check.kind import CHECK
from predictions.check.presenter import CheckPresenter
from predictions.check.result import CheckInputs
from predictions.models import Record
from predictions.plan.chart import Chart, Point, Series

LATEST_CHECKS = 24


def latest_checks(patient: User) -> list[CheckPresenter]:
    """Oldest first."""
    records = Record.objects.history_of(patient).filter(kind=CHECK.name).listed()[:LATEST_CHECKS]
    return [CHECK.present(record) for record in records][::-1]


def charts(checks: list[CheckPresenter]) -> list[Chart]:
    by_guideline = [
        (check, check.assessment.headline or "", check.assessment.heart_attack_or_stroke) for check in checks
    ]
    by_model = [(check, check.record.model_checksum, check.assessment.heart_death) for check in checks]
    answered = [check.inputs for check in checks]
    drawn = [
        _risk(str(labels.HEART_ATTACK_OR_STROKE), by_guideline, _("A different guideline from here")),
        _risk(str(labels.HEART_DEATH), by_model, _("A different model from here")),
        _readings(_("Blood pressure"), answered, "systolic_bp", "diastolic_bp"),
        _readings(_("Cholesterol"), answered, "total_cholesterol", "hdl"),
        _readings(_("Weight"), answered, "weight_kg"),
    ]
    return [chart for chart in drawn if chart.series]


def _risk(
    title: str, estimates: list[tuple[CheckPresenter, str, PersonEstimate | None]], break_label: str
) -> Chart:
    points = [
        Point(check.day, 100 * estimate.value, numbers.percent(estimate.value), method)
        for check, method, estimate in estimates
        if estimate and estimate.value is not None
    ]
    return Chart(
        title, _("% in ten years"), [Series(title, points)] if points else [], break_label, from_zero=True
    )


def _readings(title: str, checks: list[CheckInputs], *names: str) -> Chart:
    unit = _latest_unit(checks, names[0])
    series = []
    for name in names:
        # A reading is drawn from the check that it was entered in, so once, and as corrected.
        values = [
            (inputs.dated[name], unit.from_standard(inputs.quantity(name)))
            for inputs in checks
            if name in inputs.answers and name not in inputs.carried
        ]
        if values:
            points = [Point(day, value, f"{round(value, 1):g} {unit.label}") for day, value in values]
            series.append(Series(_(QUANTITIES[name].label), sorted(points, key=lambda point: point.day)))
    return Chart(title, unit.label, series)


def _latest_unit(checks: list[CheckInputs], name: str) -> Unit:
    declared = QUANTITIES[name]
    units = [inputs.unit_of(declared) for inputs in checks if name in inputs.answers]
    unit = units[-1] if units else declared.units[0]
    return unit.part or unit
