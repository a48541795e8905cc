"""Averages of home readings over time. The database sums each day or month, so that years of them stay quick."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import date, timedelta
from functools import cache
from typing import TYPE_CHECKING

from django.db.models import Count, F, Max, Min, Q, QuerySet, Sum
from django.db.models.functions import Left
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.wording import local_figures
from ml.inputs.units import MMHG, PER_MINUTE, Unit
from predictions.diary.week import EVENING, MORNING
from predictions.medicines.kind import noon_of
from predictions.models import Reading
from predictions.plan.chart import Chart, Marker, Point, Series
from predictions.plan.facts import as_text

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

MOST_POINTS = 62
LONGEST_GAP_PERIODS, LONGEST_GAP_DAYS = 2.5, 15  # a line breaks at a gap that is longer than both
# Each line's column, and which readings it takes.
LINES = {
    "top": ("systolic_bp", None),
    "bottom": ("diastolic_bp", None),
    "morning": ("systolic_bp", Q(time__range=MORNING)),
    "evening": ("systolic_bp", Q(time__range=EVENING)),
    "beats": ("pulse", None),
    "weight": ("weight_kg", None),
}


@dataclass(frozen=True)
class Period:
    days: float
    start_of: Callable[[date], date]
    caption: "StrOrPromise"


PERIODS = (
    Period(1, lambda day: day, gettext_lazy("%(unit)s, each day’s average")),
    Period(7, lambda day: day - timedelta(day.weekday()), gettext_lazy("%(unit)s, each week’s average")),
    Period(30.5, lambda day: day.replace(day=1), gettext_lazy("%(unit)s, each month’s average")),
    Period(
        91.5,
        lambda day: date(day.year, day.month - (day.month - 1) % 3, 1),
        gettext_lazy("%(unit)s, each quarter’s average"),
    ),
)


@dataclass
class Total:
    """Of one line in one period."""

    last_day: date = date.min
    sum: float = 0
    count: int = 0


class Charts:
    def __init__(self, readings: QuerySet[Reading], markers: Sequence[Marker]) -> None:
        self.period, self.totals = _totals(readings)
        self.markers, self._noon_of = markers, cache(noon_of)

    def blood_pressure(self, limit: tuple[int, int]) -> Chart:
        series = [
            self._series("top", _("Top number"), MMHG, limit[0]),
            self._series("bottom", _("Bottom number"), MMHG, limit[1]),
        ]
        goal = _("High at home from %(top)s/%(bottom)s") % {"top": limit[0], "bottom": limit[1]}
        return replace(self._chart(_("Blood pressure at home"), MMHG, *series), goal_label=goal)

    def morning_against_evening(self) -> Chart:
        morning = self._series("morning", _("Top number, morning"), MMHG)
        evening = self._series("evening", _("Top number, evening"), MMHG)
        return self._chart(_("Morning against evening"), MMHG, morning, evening)

    def pulse(self) -> Chart:
        return self._chart(_("Pulse at home"), PER_MINUTE, self._series("beats", _("Pulse"), PER_MINUTE))

    def weight(self, unit: Unit) -> Chart:
        return self._chart(_("Weight at home"), unit, self._series("weight", _("Weight"), unit))

    def _series(self, line: str, label: str, unit: Unit, goal: float | None = None) -> Series:
        totals = self.totals[line]
        points = [
            Point(self._noon_of(each.last_day), unit.from_standard(each.sum / each.count)) for each in totals
        ]
        return Series(
            label,
            points,
            lambda value: f"{local_figures(f'{value:.{unit.decimals}f}')} {_(unit.label)}",
            goal,
            longest_gap=timedelta(max(LONGEST_GAP_DAYS, LONGEST_GAP_PERIODS * self.period.days)),
        )

    def _chart(self, title: str, unit: Unit, *series: Series) -> Chart:
        caption = str(self.period.caption) % {"unit": _(unit.label)}
        drawn = [each for each in series if each.points]
        return Chart(title, caption, drawn, markers=self.markers, shows_averages=True)


def _totals(readings: QuerySet[Reading]) -> tuple[Period, dict[str, list[Total]]]:
    """By the shortest period that keeps a chart readable."""
    sums = {
        f"{line}_{add.name}": add(column, filter=only)
        for line, (column, only) in LINES.items()
        for add in (Sum, Count)
    }
    ends = readings.aggregate(first=Min("day"), last=Max("day"))
    span = (ends["last"] - ends["first"]).days if ends["first"] else 0
    period = next((each for each in PERIODS if span / each.days < MOST_POINTS), PERIODS[-1])
    # On SQLite, Django's own truncation to a month calls Python for each row.
    part = F("day") if period.days <= 7 else Left(as_text("day"), len("2000-01"))
    parts = readings.values(part=part).annotate(last_day=Max("day"), **sums).order_by("part")
    days = parts.values_list("last_day", *sums)
    totals: dict[str, dict[date, Total]] = {line: defaultdict(Total) for line in LINES}
    for day, *numbers in days:
        start = period.start_of(day)
        for line, amount, count in zip(LINES, numbers[::2], numbers[1::2], strict=True):
            if count:
                total = totals[line][start]
                total.last_day, total.sum, total.count = day, total.sum + amount, total.count + count
    return period, {line: list(by_period.values()) for line, by_period in totals.items()}
