"""Axes, ticks, lines and marks for the site's SVG charts, which need no script. Stylesheets colour them."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from django.utils.html import format_html
from django.utils.safestring import SafeString, mark_safe

from accounts.wording import local_figures

Anchor = Literal["start", "middle", "end"]
Point = Iterable[float]  # x and y, in the data's units


@dataclass(frozen=True)
class Tick:
    value: float
    text: str
    anchor: Anchor = "middle"


@dataclass(frozen=True)
class Scale:
    """Takes values from `low` to `high` to places from `start` to `end` in the view box."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        return round(self._place(value), 1)

    def of_all(self, values: np.ndarray) -> list[float]:
        return list(self._place(values).round(1).tolist())

    def _place(self, value: Any) -> Any:
        share = (value - self.low) / (self.high - self.low) if self.high > self.low else value * 0 + 0.5
        return self.start + share * (self.end - self.start)

    @property
    def middle(self) -> float:
        return (self.start + self.end) / 2


@dataclass(frozen=True)
class Plot:
    x: Scale
    y: Scale
    margin: float = 0  # by which the grid is wider than the data, on each side

    def y_axis(self, ticks: Iterable[Tick]) -> SafeString:
        left = self.x.start - self.margin
        return join(
            self.horizontal(tick.value, "grid") + text(left - 6, self.y(tick.value) + 4, tick.text, "end")
            for tick in ticks
        )

    def x_labels(self, ticks: Iterable[Tick]) -> SafeString:
        return join(text(self.x(tick.value), self.y.start + 20, tick.text, tick.anchor) for tick in ticks)

    def titles(self, across: str, up: str) -> SafeString:
        upright = '<text transform="translate(11 {}) rotate(-90)" text-anchor="middle">{}</text>'
        return text(self.x.middle, self.y.start + 38, across) + format_html(upright, self.y.middle, up)

    def vertical(self, x: float, style: str) -> SafeString:
        return path(f"M{self.x(x)} {self.y.end}V{self.y.start}", style)

    def horizontal(self, y: float, style: str) -> SafeString:
        return path(f"M{self.x.start - self.margin} {self.y(y)}H{self.x.end + self.margin}", style)

    def line(self, points: Iterable[Point], style: str) -> SafeString:
        places = " ".join([f"{x},{y}" for x, y in self._places(points)])
        return format_html('<polyline class="{}" points="{}"/>', style, places)

    def marks(self, points: Iterable[Point], shape: str, style: str) -> SafeString:
        """`shape` is a path relative to each point."""
        return path("".join([f"M{x} {y}{shape}" for x, y in self._places(points)]), style)

    def _places(self, points: Iterable[Point]) -> Iterator[tuple[float, float]]:
        x, y = np.array([tuple(point) for point in points], float).reshape(-1, 2).T
        return zip(self.x.of_all(x), self.y.of_all(y), strict=True)

    def dot(self, x: float, y: float, radius: float) -> SafeString:
        return format_html('<circle cx="{}" cy="{}" r="{}"/>', self.x(x), self.y(y), radius)


def square(x_high: float, y_high: float) -> Plot:
    """From zero on both axes, for a view box of 305 by 285."""
    return Plot(Scale(0, x_high, 56, 286), Scale(0, y_high, 240, 10))


def square_frame(plot: Plot, x_ticks: list[Tick], y_ticks: list[Tick], across: str, up: str) -> SafeString:
    columns = join(plot.vertical(tick.value, "grid") for tick in x_ticks)
    return columns + plot.y_axis(y_ticks) + plot.x_labels(x_ticks) + plot.titles(across, up)


def ticks(values: Iterable[float], form: str = "g") -> list[Tick]:
    return [Tick(value, local_figures(format(value, form))) for value in values]


def quarters(high: float) -> list[float]:
    return [high * quarter / 4 for quarter in range(5)]


def round_steps(low: float, high: float, least_step: float) -> list[float]:
    """Multiples of 1, 2 or 5 times a power of ten, from `low` or under to over `high`."""
    magnitude = 10 ** math.floor(math.log10(least_step))
    step = next(size * magnitude for size in (1, 2, 5, 10) if size * magnitude >= least_step)
    return [index * step for index in range(math.floor(low / step), math.floor(high / step) + 2)]


def path(steps: str, style: str) -> SafeString:
    return format_html('<path class="{}" d="{}"/>', style, steps)


def text(x: float, y: float, words: str, anchor: Anchor = "middle", style: str = "") -> SafeString:
    return format_html(
        '<text class="{}" x="{}" y="{}" text-anchor="{}">{}</text>', style, f"{x:g}", f"{y:g}", anchor, words
    )


def join(parts: Iterable[SafeString]) -> SafeString:
    return mark_safe("".join(parts))
