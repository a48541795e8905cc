"""Charts of a patient's facts over time, against the plan's targets."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from datetime import datetime
from functools import partial
from itertools import pairwise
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
from ml.plan.facts import BLOOD_PRESSURE, BloodPressure
from ml.plan.types import Plan
from predictions.medicines.kind import medicines_of
from predictions.medicines.presenter import MedicinePresenter
from predictions.plan import scores
from predictions.plan.chart import Chart, Marker, Point, Series
from predictions.plan.medicine_markers import starts_and_stops
from predictions.plan.presenter import goal_in_words
from predictions.plan.readings import Units
from predictions.plan.stored import plan_of
from predictions.plan.trend_rows import Charted, Rows, Stretch
from predictions.records.kinds import ROUGHLY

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
LIPIDS = ("ldl", *DERIVED_FROM["ldl"])
STRIPS = (strips.RATE, strips.FIBRILLATION)
# Each chart's name in an address, and the facts that it draws.
CHARTED = {
    "blood_pressure": (BLOOD_PRESSURE, HOME_AVERAGE),
    "ldl": LIPIDS,
    "cholesterol": LIPIDS,
    "hba1c": ("hba1c",),
    "weight": ("weight_kg",),
    "ejection_fraction": ("lvef",),
    "strips": STRIPS,
    "headline_risk": (HEADLINE_RISK,),
    "heart_death": (HEART_DEATH,),
}
# The most facts that a chart draws among the others, and on a page of its own.
MOST_AMONG_OTHERS, MOST_ALONE = 120, 1000
ROWS_ALONE = 60


def charts(
    patient_id: UUID,
    plan: Plan | None = None,
    medicines: list[MedicinePresenter] | None = None,
    address: str = "",
) -> list[Chart]:
    """Pass what has just been read. `address` is that of the page which shows a chart alone."""
    plan, charted = plan or plan_of(patient_id), Charted(patient_id)
    read = {names: charted.latest(names, MOST_AMONG_OTHERS) for names in dict.fromkeys(CHARTED.values())}
    trends = _trends(patient_id, charted, read.values(), plan, medicines)
    return [
        _linked_to_more(chart, read[names], address, key)
        for key, names in CHARTED.items()
        if (chart := trends.draw(key))
    ]


def chart_alone(
    patient_id: UUID, key: str, until: datetime | None = None
) -> tuple[Chart | None, datetime | None]:
    """With where the stretch before it ends, if there is one."""
    plan, charted = plan_of(patient_id), Charted(patient_id)
    stretch = charted.latest(CHARTED[key], MOST_ALONE, until)
    chart = _trends(patient_id, charted, [stretch], plan).draw(key)
    if chart and until:
        chart = replace(chart, series=[replace(each, is_newest=False) for each in chart.series])
    return chart and replace(chart, most_rows=ROWS_ALONE), stretch.earlier_until


def latest_strips(patient_id: UUID, address: str) -> Chart | None:
    stretch = Charted(patient_id).latest(STRIPS, 2 * MOST_AMONG_OTHERS)
    chart = strips_chart(stretch.rows)
    return chart and _linked_to_more(chart, stretch, address, "strips")


def _linked_to_more(chart: Chart, stretch: Stretch, address: str, key: str) -> Chart:
    if not (stretch.earlier_until or chart.has_more_than_its_rows):
        return chart
    # Without an earlier stretch the chart is whole, and only its table is cut short.
    words = _("See earlier values") if stretch.earlier_until else _("See more of the numbers")
    return replace(chart, links=[(f"{address}?chart={key}", words), *chart.links])


def _trends(
    patient_id: UUID,
    charted: Charted,
    stretches: Iterable[Stretch],
    plan: Plan,
    medicines: list[MedicinePresenter] | None = None,
) -> "Trends":
    rows = charted.changing_answers([name for name, _answer in EVENTS])
    for stretch in stretches:
        rows |= stretch.rows
    return Trends(patient_id, plan, rows, medicines_of(patient_id) if medicines is None else medicines)


def strips_chart(rows: Rows) -> Chart | None:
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


class Trends:
    def __init__(self, patient_id: UUID, plan: Plan, rows: Rows, medicines: list[MedicinePresenter]) -> None:
        self.patient_id, self.plan, self.rows = patient_id, plan, rows
        self.targets = {target.key: target for target in plan.targets}
        self.units = Units.latest_of((name, row.unit) for name in READINGS for row in rows[name])
        dated = (listed.medicine for listed in medicines if listed.medicine.started_on)
        marked = answered_yes(each for medicine in dated for each in medicine.classes)
        self.markers = [*self._events(without=marked), *starts_and_stops(medicines)]

    def draw(self, key: str) -> Chart | None:
        drawn_by: dict[str, Callable[[], Chart | None]] = {
            "blood_pressure": self.blood_pressure,
            "ldl": self.ldl,
            "cholesterol": self.cholesterol,
            "hba1c": partial(self.reading, "hba1c"),
            "weight": partial(self.reading, "weight_kg"),
            "ejection_fraction": self.ejection_fraction,
            "strips": self.strips,
            "headline_risk": self.headline_risk,
            "heart_death": self.heart_death,
        }
        return drawn_by[key]()

    def strips(self) -> Chart | None:
        chart, address = strips_chart(self.rows), reverse("strips", args=[self.patient_id])
        return chart and replace(chart, links=[(address, _("See the strips"))])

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
        zone = timezone.get_current_timezone()
        measured_on = {point.at.astimezone(zone).date() for point in points}
        total, hdl, triglycerides = (
            {point.at.astimezone(zone).date(): point for point in self._points(name)}
            for name in DERIVED_FROM["ldl"]
        )
        days = list((total.keys() & hdl.keys() & triglycerides.keys()) - measured_on)
        worked_out = sampson.ldl(
            total=np.array([total[day].value for day in days]),
            hdl=np.array([hdl[day].value for day in days]),
            triglycerides=np.array([triglycerides[day].value for day in days]),
        )
        points += [
            Point(total[day].at, float(ldl))
            for day, ldl in zip(days, worked_out, strict=True)
            if not np.isnan(ldl)
        ]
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
        """One that its own page gives as rough, or with a range, stands apart from the line."""
        label, points = _("Ejection fraction"), self._points("lvef")
        if not points:
            return None
        exact = Series(label, [each for each in points if each.method != ROUGHLY], _percent)
        rough = Series(
            _("Rough estimate"),
            [each for each in points if each.method == ROUGHLY],
            lambda value: _("about %(value)s") % {"value": _percent(value)},
            is_joined=False,
        )
        series = [
            replace(each, is_newest=points[-1] in each.points) for each in (exact, rough) if each.points
        ]
        return Chart(
            label,
            _("% of its blood that the main pump pushes out"),
            [replace(series[0], goal=USUAL_EJECTION_FRACTION), *series[1:]],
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
            note=_("A point can also move because a later check had more answers.") if points[1:] else "",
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


def _percent(value: float) -> str:
    return local_figures(f"{value:.0f}%")
