"""A small line chart over time, as SVG that needs no script. templates/predictions/charts.html frames it."""

import itertools
import math
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from html import escape

from django.utils.formats import date_format
from django.utils.safestring import SafeString, mark_safe

LEFT, RIGHT, TOP, BOTTOM = 42, 346, 12, 150
MARKERS = ("m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m-4-4h8v8h-8z")  # shape as well as colour


@dataclass(frozen=True)
class Point:
    day: date
    value: float
    text: str
    method: str = ""  # the line breaks where this changes, for the two sides cannot be compared


@dataclass(frozen=True)
class Series:
    label: str
    points: list[Point]

    @property
    def latest(self) -> Point:
        return self.points[-1]


@dataclass(frozen=True)
class Chart:
    title: str
    unit: str
    series: list[Series]
    break_label: str = ""
    from_zero: bool = False

    @cached_property
    def points(self) -> list[Point]:
        return [point for series in self.series for point in series.points]

    @property
    def has_break(self) -> bool:
        return len({point.method for point in self.points}) > 1

    @cached_property
    def ticks(self) -> list[float]:
        values = [point.value for point in self.points]
        low, high = 0 if self.from_zero else min(values), max(values)
        rough = max(high - low, high / 10, 0.3) / 3
        magnitude = 10 ** math.floor(math.log10(rough))
        step = next(size * magnitude for size in (1, 2, 5, 10) if size * magnitude >= rough)
        return [index * step for index in range(math.floor(low / step), math.floor(high / step) + 2)]

    @cached_property
    def days(self) -> tuple[date, date]:
        return min(point.day for point in self.points), max(point.day for point in self.points)

    def drawing(self) -> SafeString:
        grid = "".join(
            f'<path class="grid" d="M{LEFT} {y}H{RIGHT}"/>'
            f'<text x="{LEFT - 8}" y="{y}" dy="4" text-anchor="end">{tick:g}</text>'
            for tick, y in zip(self.ticks, map(self._y, self.ticks), strict=True)
        )
        first, last = self.days
        ends = {first: "middle"} if first == last else {first: "start", last: "end"}
        dates = "".join(
            f'<text x="{self._x(day)}" y="{BOTTOM + 22}" text-anchor="{anchor}">{_short(day)}</text>'
            for day, anchor in ends.items()
        )
        return mark_safe(
            grid + dates + "".join(self._line(index, series) for index, series in enumerate(self.series))
        )

    def rows(self) -> SafeString:
        cells = "".join(
            f"<tr><td>{_short(point.day)}</td><td>{label}</td><td>{escape(point.text)}</td></tr>"
            for series in self.series
            for label in [escape(series.label)]
            for point in series.points
        )
        return mark_safe(cells)

    def _line(self, index: int, series: Series) -> str:
        runs = [list(run) for _, run in itertools.groupby(series.points, lambda point: point.method)]
        places = [[f"{self._x(point.day)} {self._y(point.value)}" for point in run] for run in runs]
        breaks = "".join(
            f"M{(self._x(before[-1].day) + self._x(after[0].day)) / 2} {TOP}V{BOTTOM}"
            for before, after in itertools.pairwise(runs)
        )
        line = "".join("M" + "L".join(run) for run in places)
        marks = "".join(f"M{place}{MARKERS[index]}" for run in places for place in run)
        return (
            f'<path class="break" d="{breaks}"/><path class="line series-{index}" d="{line}"/>'
            f'<path class="marks series-{index}" d="{marks}"/>'
        )

    def _x(self, day: date) -> float:
        first, last = self.days
        share = (day - first) / (last - first) if last > first else 0.5
        return round(LEFT + 8 + share * (RIGHT - LEFT - 16), 1)

    def _y(self, value: float) -> float:
        return round(BOTTOM - (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0]) * (BOTTOM - TOP), 1)


def _short(day: date) -> str:
    return escape(date_format(day, "j M Y"))
