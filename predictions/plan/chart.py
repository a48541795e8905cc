"""A small line chart over time, as SVG that needs no script. templates/predictions/charts.html frames it."""

import itertools
from dataclasses import dataclass
from datetime import date
from functools import cached_property

from django.utils.formats import date_format
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from predictions import plotting
from predictions.plotting import Plot, Scale, Tick

LEFT, RIGHT, TOP, BOTTOM, MARGIN = 50, 338, 12, 150, 8
MARKERS = ("m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m-4-4h8v8h-8z")  # shape as well as colour


@dataclass(frozen=True)
class Point:
    day: date
    value: float
    text: str
    method: str = ""  # the line breaks where this changes, for the two sides cannot be compared

    @property
    def xy(self) -> tuple[int, float]:
        return self.day.toordinal(), self.value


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

    def drawing(self) -> SafeString:
        days, values = [point.day for point in self.points], [point.value for point in self.points]
        first, last = min(days), max(days)
        low, high = 0 if self.from_zero else min(values), max(values)
        steps = plotting.round_steps(low, high, max(high - low, high / 10, 0.3) / 3)
        across = Scale(first.toordinal(), last.toordinal(), LEFT, RIGHT)
        plot = Plot(across, Scale(steps[0], steps[-1], BOTTOM, TOP), MARGIN)
        ends = [Tick(across.low, _short(first), "start"), Tick(across.high, _short(last), "end")]
        return (
            plot.y_axis(plotting.ticks(steps))
            + plot.x_labels(ends if first < last else [Tick(across.low, _short(first))])
            + plotting.join(_line(plot, index, series) for index, series in enumerate(self.series))
        )

    def rows(self) -> SafeString:
        cells = ((_short(point.day), each.label, point.text) for each in self.series for point in each.points)
        return format_html_join("", "<tr><td>{}</td><td>{}</td><td>{}</td></tr>", cells)


def _line(plot: Plot, index: int, series: Series) -> SafeString:
    by_method = itertools.groupby(series.points, lambda point: point.method)
    runs = [[point.xy for point in run] for _, run in by_method]
    breaks = ((before[-1][0] + after[0][0]) / 2 for before, after in itertools.pairwise(runs))
    return (
        plotting.join(plot.vertical(day, "break") for day in breaks)
        + plotting.join(plot.line(run, f"line series-{index}") for run in runs)
        + plot.marks(itertools.chain(*runs), MARKERS[index], f"marks series-{index}")
    )


def _short(day: date) -> str:
    return date_format(day, "j M Y")
