"""Charts of a patient's checks over time."""

from datetime import date
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from ml.inputs.catalogue import QUANTITIES
from ml.inputs.units import Unit
from predictions.check import labels, numbers
from predictions.check.fields import Typed
from predictions.check.profile import FORM
from predictions.models import Record
from predictions.plan.chart import Chart, Point, Series

LATEST_CHECKS = 24


def latest_checks(patient: User) -> list[Record]:
    """Oldest first."""
    return list(Record.objects.history_of(patient).filter(kind=FORM).listed()[:LATEST_CHECKS])[::-1]


def charts(checks: list[Record]) -> list[Chart]:
    by_guideline = [
        (check, name, check.result["scores"][name]) for check in checks if (name := check.result["headline"])
    ]
    by_model = [(check, check.model_checksum, check.result.get("heart_death", {})) for check in checks]
    drawn = [
        _risk(str(labels.HEART_ATTACK_OR_STROKE), by_guideline, _("A different guideline from here")),
        _risk(str(labels.HEART_DEATH), by_model, _("A different model from here")),
        _readings(_("Blood pressure"), checks, "systolic_bp", "diastolic_bp"),
        _readings(_("Cholesterol"), checks, "total_cholesterol", "hdl"),
        _readings(_("Weight"), checks, "weight_kg"),
    ]
    return [chart for chart in drawn if chart.series]


def _risk(title: str, estimates: list[tuple[Record, str, dict[str, Any]]], break_label: str) -> Chart:
    points = [
        Point(timezone.localdate(check.occurred_at), 100 * risk, numbers.percent(risk), method)
        for check, method, estimate in estimates
        if (risk := estimate.get("value")) is not None
    ]
    return Chart(
        title, _("% in ten years"), [Series(title, points)] if points else [], break_label, from_zero=True
    )


def _readings(title: str, checks: list[Record], *names: str) -> Chart:
    unit = _latest_unit(checks, names[0])
    series = []
    for name in names:
        # A reading is drawn from the check that it was entered in, so once, and as corrected.
        own = [
            check.inputs
            for check in checks
            if name in check.inputs["answers"] and name not in check.inputs["carried"]
        ]
        values = [
            (date.fromisoformat(inputs["dated"][name]), unit.from_standard(inputs["answers"][name]))
            for inputs in own
        ]
        if values:
            points = [Point(day, value, f"{round(value, 1):g} {unit.label}") for day, value in values]
            series.append(Series(_(QUANTITIES[name].label), sorted(points, key=lambda point: point.day)))
    return Chart(title, unit.label, series)


def _latest_unit(checks: list[Record], name: str) -> Unit:
    declared = QUANTITIES[name]
    typed = [Typed(*check.inputs["typed"][name]) for check in checks if name in check.inputs["typed"]]
    unit = (typed and declared.unit_named(typed[-1].unit)) or declared.units[0]
    return unit.part or unit
