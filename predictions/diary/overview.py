"""A diary at a glance, for the patient's page and the clinician's."""

from datetime import timedelta
from functools import cached_property

from django.utils.translation import gettext_lazy as _

from accounts.models import User
from ml.plan.facts import BloodPressure
from ml.plan.home_monitoring import protocol_for
from ml.plan.types import Plan
from predictions.diary import presenter
from predictions.diary.charts import Charts
from predictions.diary.week import Week, latest_week
from predictions.medicines.kind import medicines_of
from predictions.medicines.presenter import MedicinePresenter
from predictions.models import Reading
from predictions.plan.chart import Chart
from predictions.plan.facts import facts_of
from predictions.plan.medicine_markers import starts_and_stops
from predictions.plan.readings import Units
from predictions.plan.stored import plan_of

# How far back from the newest reading the charts go.
SPANS = {"2-months": (_("2 months"), 61), "year": (_("A year"), 365), "all": (_("All"), None)}
USUAL_SPAN = "2-months"


class Overview:
    def __init__(self, patient: User, span: str = USUAL_SPAN) -> None:
        self.patient, self.span = patient, span if span in SPANS else USUAL_SPAN
        self.readings = patient.readings.order_by("-day", "-time", "-entered_at")

    @cached_property
    def plan(self) -> Plan:
        return plan_of(self.patient.pk)

    @cached_property
    def latest(self) -> Reading | None:
        return self.readings.first()

    @cached_property
    def week(self) -> Week | None:
        return latest_week(self.patient, self.plan)

    @property
    def average(self) -> str:
        fact = self.plan.home_average
        return presenter.pressure_text(fact.value) if fact and isinstance(fact.value, BloodPressure) else ""

    @property
    def notices(self) -> list[presenter.Notice]:
        return presenter.open_notices(self.plan)

    @property
    def spans(self) -> list[tuple[str, str]]:
        return [(key, str(label)) for key, (label, _days) in SPANS.items()]

    @cached_property
    def medicines(self) -> list[MedicinePresenter]:
        return medicines_of(self.patient.pk)

    @cached_property
    def pressure_charts(self) -> list[Chart]:
        limit = protocol_for(self.plan).high_from
        return _with_points(self._charts.blood_pressure(limit), self._charts.morning_against_evening())

    @property
    def charts(self) -> list[Chart]:
        unit = Units({"weight_kg": latest_weight_unit(self.patient)}).decimal_of("weight_kg")
        return self.pressure_charts + _with_points(self._charts.pulse(), self._charts.weight(unit))

    @cached_property
    def _charts(self) -> Charts:
        readings, days = self.patient.readings.all(), SPANS[self.span][1]
        if days and self.latest:
            readings = readings.filter(day__gt=self.latest.day - timedelta(days))
        return Charts(readings, list(starts_and_stops(self.medicines)))


def _with_points(*charts: Chart) -> list[Chart]:
    return [chart for chart in charts if chart.series]


def latest_weight_unit(patient: User) -> str:
    """From the diary or a check. Empty if they have given no weight."""
    weights = facts_of(patient.pk).filter(name="weight_kg").order_by("-at")
    return weights.values_list("unit", flat=True).first() or ""
