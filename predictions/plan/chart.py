"""A small line chart over time, as SVG that needs no script. templates/predictions/charts.html frames it."""

import itertools
import string
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import cache, cached_property
from operator import attrgetter, itemgetter
from typing import NamedTuple

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.html import format_html_join
from django.utils.safestring import SafeString

from predictions import plotting
from predictions.plotting import Plot, Scale, Tick

LEFT, RIGHT, TOP, BOTTOM, MARGIN = 50, 338, 18, 150, 8
SHAPES = ("m-4 0a4 4 0 1 0 8 0a4 4 0 1 0-8 0", "m-4-4h8v8h-8z")  # shape as well as colour
MOST_MARKED_POINTS, MOST_ROWS, MOST_MARKERS = 40, 10, 8
MARKER_SPACING = 12  # the width of a letter


class Point(NamedTuple):
    at: datetime
    value: float
    method: str = ""  # the line breaks where this changes, for the two sides cannot be compared

    @property
    def xy(self) -> tuple[float, float]:
        return self.at.timestamp(), self.value


@dataclass(frozen=True)
class Marker:
    """Something that happened, such as starting a medicine."""

    at: datetime
    label: str


@dataclass(frozen=True)
class Series:
    label: str
    points: list[Point]  # oldest first
    write: Callable[[float], str]
    goal: float | None = None
    is_current: bool = True  # whether its last value still holds
    is_newest: bool = True  # otherwise a later value is known, and its last one is given with its day
    is_joined: bool = True  # otherwise each point stands alone
    longest_gap: timedelta = timedelta.max  # across a longer one, a line would show what was never measured

    @property
    def latest(self) -> str:
        return self.write(self.points[-1].value)

    @property
    def latest_at(self) -> datetime:
        return self.points[-1].at


@dataclass(frozen=True)
class Chart:
    title: str
    unit: str
    series: list[Series]
    goal_label: str = ""
    break_label: str = ""
    markers: Sequence[Marker] = ()
    note: str = ""
    from_zero: bool = False
    shows_averages: bool = False
    links: Sequence[tuple[str, str]] = ()  # the address and the words of each page with more
    most_rows: int = MOST_ROWS

    @cached_property
    def points(self) -> list[Point]:
        return [point for series in self.series for point in series.points]

    @property
    def has_break(self) -> bool:
        return any(len({point.method for point in each.points}) > 1 for each in self.series)

    @property
    def has_more_than_its_rows(self) -> bool:
        return len(self.points) > self.most_rows

    @cached_property
    def lettered_markers(self) -> list[tuple[str, list[Marker]]]:
        """The latest within the chart's time. Those too close to tell apart share a letter."""
        across, groups = self._plot.x, list[list[Marker]]()
        within = (each for each in self.markers if across.low <= each.at.timestamp() <= across.high)
        for marker in sorted(within, key=attrgetter("at"))[-MOST_MARKERS:]:
            if (
                groups
                and across(marker.at.timestamp()) - across(groups[-1][0].at.timestamp()) < MARKER_SPACING
            ):
                groups[-1].append(marker)
            else:
                groups.append([marker])
        return list(zip(string.ascii_uppercase, groups, strict=False))

    def drawing(self) -> SafeString:
        plot = self._plot
        return (
            plot.y_axis(plotting.ticks(self._steps))
            + plot.x_labels(self._time_ticks())
            + plotting.join(_marker(plot, letter, group[0]) for letter, group in self.lettered_markers)
            + plotting.join(_line(plot, index, series) for index, series in enumerate(self.series))
        )

    def rows(self) -> SafeString:
        """The latest, newest first. Readings that share a day show their times."""
        most, zone = self.most_rows, timezone.get_current_timezone()
        latest = [(point, each) for each in self.series for point in reversed(each.points[-most:])]
        latest = sorted(latest, key=lambda pair: pair[0].at, reverse=True)[:most]
        rows = [(point.at.astimezone(zone), each.label, each.write(point.value)) for point, each in latest]
        on_day, when = Counter((at.date(), label) for at, label, _value in rows), cache(_when)
        cells = (
            (when(at, with_time=on_day[at.date(), label] > 1), label, value) for at, label, value in rows
        )
        return format_html_join("", "<tr><td>{}</td><td>{}</td><td>{}</td></tr>", cells)

    @cached_property
    def _steps(self) -> list[float]:
        goals = [series.goal for series in self.series if series.goal is not None]
        values = [point.value for point in self.points] + goals
        low, high = 0 if self.from_zero else min(values), max(values)
        return plotting.round_steps(low, high, max(high - low, high / 10, 0.3) / 5)

    @cached_property
    def _span(self) -> tuple[datetime, datetime]:
        return min(each.points[0].at for each in self.series), max(each.latest_at for each in self.series)

    @cached_property
    def _plot(self) -> Plot:
        first, last = self._span
        across = Scale(first.timestamp(), last.timestamp(), LEFT, RIGHT)
        return Plot(across, Scale(self._steps[0], self._steps[-1], BOTTOM, TOP), MARGIN)

    def _time_ticks(self) -> list[Tick]:
        first, last = map(timezone.localtime, self._span)
        if first == last:
            return [Tick(first.timestamp(), _when(first))]
        is_one_day = first.date() == last.date()
        return [
            Tick(first.timestamp(), _when(first, with_time=is_one_day), "start"),
            Tick(last.timestamp(), _when(last, with_time=is_one_day), "end"),
        ]


def _marker(plot: Plot, letter: str, marker: Marker) -> SafeString:
    x = marker.at.timestamp()
    return plot.vertical(x, "marker") + plotting.text(plot.x(x), TOP - 5, letter, style="marker-letter")


def _line(plot: Plot, index: int, series: Series) -> SafeString:
    if not series.is_joined:
        apart = _thinned(plot, [point.xy for point in series.points])
        return plot.marks(apart, SHAPES[index], f"marks apart series-{index}")
    by_method = [list(own) for _, own in itertools.groupby(series.points, attrgetter("method"))]
    breaks = [(before[-1].xy[0] + after[0].xy[0]) / 2 for before, after in itertools.pairwise(by_method)]
    unbroken = (run for own in by_method for run in _between_gaps(own, series.longest_gap))
    runs = [list(_thinned(plot, [point.xy for point in run])) for run in unbroken]
    is_dense = len(series.points) > MOST_MARKED_POINTS
    marked = [run[0] for run in runs if len(run) == 1] + runs[-1][-1:] if is_dense else itertools.chain(*runs)
    style = f"series-{index}{' dense' * is_dense}"
    return (
        plotting.join([] if series.goal is None else [plot.horizontal(series.goal, f"goal series-{index}")])
        + plotting.join(plot.vertical(x, "break") for x in breaks)
        + plotting.join(plot.line(run, f"line {style}") for run in runs)
        + plot.marks(marked, SHAPES[index], f"marks series-{index}")
    )


def _between_gaps(points: list[Point], longest: timedelta) -> list[list[Point]]:
    runs = [points[:1]]
    for before, after in itertools.pairwise(points):
        if after.at - before.at > longest:
            runs.append([])
        runs[-1].append(after)
    return runs


def _thinned(plot: Plot, points: list[tuple[float, float]]) -> Iterator[tuple[float, float]]:
    """Of those in one column of the picture, the highest, the lowest and the last. No peak is lost."""
    if len(points) <= (RIGHT - LEFT) / 2:
        yield from points
        return
    seconds_a_column = (plot.x.high - plot.x.low) / (RIGHT - LEFT) or 1
    for _, grouped in itertools.groupby(points, lambda point: point[0] // seconds_a_column):
        column = list(grouped)
        yield from sorted({min(column, key=itemgetter(1)), max(column, key=itemgetter(1)), column[-1]})


def _when(local: datetime, *, with_time: bool = False) -> str:
    return date_format(local, "SHORT_DATETIME_FORMAT" if with_time else "SHORT_DATE_FORMAT")
