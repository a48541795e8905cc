"""Charts of a patient's facts over time, against the plan's targets."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from datetime import date, datetime
from itertools import pairwise
from typing import NamedTuple
from uuid import UUID

import numpy as np
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.wording import local_figures
from ml.inputs import sampson
from ml.inputs.catalogue import QUANTITIES
from ml.inputs.home import HOME_AVERAGE
from ml.inputs.people import DERIVED_FROM
from ml.medicines import answered_yes
from ml.plan import strips
from ml.plan.facts import BLOOD_PRESSURE, BloodPressure, Standing
from ml.plan.types import Plan
from predictions.medicines.kind import medicines_of
from predictions.medicines.presenter import MedicinePresenter
from predictions.models import Fact
from predictions.plan import scores
from predictions.plan.chart import Chart, Marker, Point, Series
from predictions.plan.medicine_markers import starts_and_stops
from predictions.plan.presenter import goal_in_words
from predictions.plan.readings import Units
from predictions.plan.stored import plan_of

HEADLINE_RISK, HEART_DEATH = "heart_attack_or_stroke_10y", "heart_death_10y"
READINGS = (BLOOD_PRESSURE, "ldl", *DERIVED_FROM["ldl"], "hba1c", "weight_kg", "lvef")
USUAL_EJECTION_FRACTION = 50
# A marker stands where an answer changed to this one. The thing itself happened since the answer before.
EVENTS = {
    ("prior_heart_attack", "yes"): gettext_lazy("Heart attack reported"),
    ("prior_stroke", "yes"): gettext_lazy("Stroke reported"),
    ("bp_medication", "yes"): gettext_lazy("Blood pressure medicine reported"),
    ("statin", "yes"): gettext_lazy("Statin reported"),
    ("diabetes", "yes"): gettext_lazy("Diabetes reported"),
    ("smoking", "former"): gettext_lazy("Stopping smoking reported"),
}
CHARTED = (
    *READINGS,
    HOME_AVERAGE,
    HEADLINE_RISK,
    HEART_DEATH,
    strips.RATE,
    strips.FIBRILLATION,
    *(name for name, _answer in EVENTS),
)


class Row(NamedTuple):
    name: str
    at: datetime
    number: float | None
    diastolic: float | None
    choice: str
    unit: str
    method: str
    is_repeated: bool


def charts(
    patient_id: UUID, plan: Plan | None = None, medicines: list[MedicinePresenter] | None = None
) -> list[Chart]:
    """Pass `plan` if it has just been read."""
    trends = Trends(
        plan or plan_of(patient_id),
        rows_of(patient_id, CHARTED),
        medicines_of(patient_id) if medicines is None else medicines,
    )
    drawn = [
        trends.blood_pressure(),
        trends.ldl(),
        trends.cholesterol(),
        trends.reading("hba1c"),
        trends.reading("weight_kg"),
        trends.ejection_fraction(),
        _linked_to_strips(strips_chart(trends.rows), patient_id),
        trends.headline_risk(),
        trends.heart_death(),
    ]
    return [chart for chart in drawn if chart]


def strips_chart(rows: dict[str, list[Row]]) -> Chart | None:
    """The rate on each single-lead strip. Those that suggest atrial fibrillation are marked again."""
    suggestive = {row.at for row in rows[strips.FIBRILLATION] if row.choice in strips.SUGGESTIVE}
    points = [Point(row.at, row.number) for row in rows[strips.RATE] if row.number]
    labelled = {
        _("Heart rate"): points,
        _("On strips that suggest atrial fibrillation"): [
            point for point in points if point.at in suggestive
        ],
    }
    series = [Series(label, own, "{:.0f}".format, is_joined=False) for label, own in labelled.items() if own]
    return Chart(_("Heart rate on ECG strips"), _("beats a minute"), series) if series else None


def _linked_to_strips(chart: Chart | None, patient_id: UUID) -> Chart | None:
    return chart and replace(chart, link=(reverse("strips", args=[patient_id]), _("See the strips")))


def rows_of(patient_id: UUID, names: Iterable[str]) -> dict[str, list[Row]]:
    """By name, oldest first. Reading the plan has brought them up to date."""
    facts = Fact.objects.filter(patient=patient_id, name__in=names).exclude(standing=Standing.DISPUTED)
    rows = defaultdict(list)
    for row in map(Row._make, facts.order_by("name", "at", "entered_at").values_list(*Row._fields)):
        rows[row.name].append(row)
    return defaultdict(list, {name: _once_each(own) for name, own in rows.items()})


def _once_each(rows: list[Row]) -> list[Row]:
    """A repeated reading is drawn once, and only if its first entry or a correction of that does not stand."""
    repeated = {row.at: row for row in rows if row.is_repeated}
    if not repeated:
        return rows
    entered = [row for row in rows if not row.is_repeated]
    zone = timezone.get_current_timezone()

    def reading(row: Row) -> tuple[date, float | None, float | None]:
        return row.at.astimezone(zone).date(), row.number, row.diastolic

    moments, readings = {row.at for row in entered}, set(map(reading, entered))
    only_repeated = {reading(row): row for at, row in repeated.items() if at not in moments}
    outlasting = [row for same, row in only_repeated.items() if same not in readings]
    return sorted(entered + outlasting, key=lambda row: row.at)


class Trends:
    def __init__(self, plan: Plan, rows: dict[str, list[Row]], medicines: list[MedicinePresenter]) -> None:
        self.plan, self.rows = plan, rows
        self.targets = {target.key: target for target in plan.targets}
        self.units = Units.latest_of((name, row.unit) for name in READINGS for row in rows[name])
        dated = (listed.medicine for listed in medicines if listed.medicine.started_on)
        marked = answered_yes(each for medicine in dated for each in medicine.classes)
        self.markers = [*self._events(without=marked), *starts_and_stops(medicines)]

    def blood_pressure(self) -> Chart | None:
        """Without a home average that a check has quoted. The diary has its own charts."""
        quoted = {row.at for row in self.rows[HOME_AVERAGE]}
        rows = [row for row in self.rows[BLOOD_PRESSURE] if row.at not in quoted]
        target = self.targets.get(BLOOD_PRESSURE)
        goals = target.goal if target and isinstance(target.goal, BloodPressure) else (None, None)
        systolic = [Point(row.at, row.number) for row in rows if row.number]
        diastolic = [Point(row.at, row.diastolic) for row in rows if row.diastolic]
        series = map(self._series, BloodPressure._fields, (systolic, diastolic), goals)
        return self._chart(_("Blood pressure"), BLOOD_PRESSURE, *series)

    def ldl(self) -> Chart | None:
        """Where a panel has none, it is worked out as the plan does."""
        points = self._points("ldl")
        measured_on = {timezone.localdate(point.at) for point in points}
        total, hdl, triglycerides = (
            {timezone.localdate(point.at): point for point in self._points(name)}
            for name in DERIVED_FROM["ldl"]
        )
        for day in (total.keys() & hdl.keys() & triglycerides.keys()) - measured_on:
            ldl = sampson.ldl(
                total=np.array(total[day].value),
                hdl=np.array(hdl[day].value),
                triglycerides=np.array(triglycerides[day].value),
            )
            points += [] if np.isnan(ldl) else [Point(total[day].at, float(ldl))]
        return self.reading("ldl", sorted(points))

    def cholesterol(self) -> Chart | None:
        series = (
            self._series(name, self._points(name), in_unit_of="total_cholesterol")
            for name in ("total_cholesterol", "hdl")
        )
        return self._chart(_("Cholesterol"), "total_cholesterol", *series)

    def reading(self, name: str, points: list[Point] | None = None) -> Chart | None:
        goal = self.targets[name].goal if name in self.targets else None
        series = self._series(name, points or self._points(name), goal if isinstance(goal, float) else None)
        return self._chart(series.label, name, series)

    def ejection_fraction(self) -> Chart | None:
        label, points = _("Ejection fraction"), self._points("lvef")
        if not points:
            return None
        return Chart(
            label,
            _("% of its blood that the main pump pushes out"),
            [Series(label, points, lambda value: local_figures(f"{value:.0f}%"), USUAL_EJECTION_FRACTION)],
            goal_label=_("Usual: %(percent)s%% or more") % {"percent": USUAL_EJECTION_FRACTION},
            break_label=_("Measured another way from here"),
            markers=self.markers,
        )

    def headline_risk(self) -> Chart | None:
        today = scores.value_of(self.plan, scores.headline_of(self.plan) or "")
        title = str(scores.HEART_ATTACK_OR_STROKE)
        return self._risk(title, HEADLINE_RISK, today, _("A different guideline from here"))

    def heart_death(self) -> Chart | None:
        today = scores.value_of(self.plan, HEART_DEATH)
        return self._risk(str(scores.HEART_DEATH), HEART_DEATH, today, _("A different model from here"))

    def _risk(self, title: str, name: str, today: float | None, break_label: str) -> Chart | None:
        points = self._points(name)
        if not points:
            return None
        is_current = today is not None and scores.percent(today) == scores.percent(points[-1].value)
        in_percent = [point._replace(value=100 * point.value) for point in points]
        series = Series(title, in_percent, lambda value: scores.percent(value / 100), is_current=is_current)
        return Chart(
            title,
            _("% in ten years"),
            [series],
            break_label=break_label,
            markers=self.markers,
            from_zero=True,
        )

    def _points(self, name: str) -> list[Point]:
        return [Point(row.at, row.number, row.method) for row in self.rows[name] if row.number is not None]

    def _series(
        self, name: str, points: list[Point], goal: float | None = None, in_unit_of: str = ""
    ) -> Series:
        """From standard units to the person's own."""
        written_as = in_unit_of or name
        unit = self.units.decimal_of(written_as)
        return Series(
            _(QUANTITIES[name].label),
            [Point(at, unit.from_standard(value), method) for at, value, method in points],
            lambda value: self.units.written(written_as, unit.to_standard(value)),
            None if goal is None else unit.from_standard(goal),
        )

    def _chart(self, title: str, name: str, *series: Series) -> Chart | None:
        drawn = [each for each in series if each.points]
        goal = goal_in_words(self.targets[name], self.units) if name in self.targets else ""
        if not drawn:
            return None
        return Chart(
            title,
            self.units.decimal_of(name).label,
            drawn,
            goal_label=_("Target: %(goal)s") % {"goal": goal} if goal else "",
            break_label=_("Measured another way from here"),
            markers=self.markers,
        )

    def _events(self, without: set[str]) -> Iterator[Marker]:
        for (name, answer), label in EVENTS.items():
            known = [row for row in self.rows[name] if row.choice and name not in without]
            for before, after in pairwise(known):
                if after.choice == answer != before.choice:
                    yield Marker(after.at, str(label))
