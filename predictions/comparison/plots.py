"""The insides of the comparison's SVG plots. static/css/comparison.css styles them."""

from collections.abc import Sequence
from dataclasses import dataclass

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import pgettext

from predictions import plotting
from predictions.plotting import Plot, Scale

Points = Sequence[Sequence[float]]
LOWEST_AUC, CHANCE = 0.4, 0.5


@dataclass(frozen=True)
class ConfusionCell:
    count: int
    share: float  # of its row

    @property
    def shade(self) -> int:
        """One of five."""
        return int(4.99 * self.share)


def roc(points: Points, rival: Points) -> SafeString:
    plot = plotting.square(1, 1)
    lines = (plot.line([(0, 0), *each], style) for each, style in ((rival, "rival"), (points, "own")) if each)
    return _frame(plot, _("False alarms among those without"), _("Cases found")) + plotting.join(lines)


def calibration(points: Points, rival: Points) -> SafeString:
    highest = max(value for point in (*points, *rival) for value in point)
    top = next(top for top in (0.04, 0.2, 0.4, 0.6, 0.8, 1) if top >= highest)
    plot = plotting.square(top, top)
    lines = plot.line(rival, "rival") + plot.line(points, "own")
    dots = plotting.join(plot.dot(x, y, 4) for x, y in points)
    return _frame(plot, _("Predicted"), pgettext("observed rate", "Found")) + lines + dots


def interval_bar(figure: Sequence[float]) -> SafeString:
    """For a view box of 100 by 10, with a tick at chance."""
    plot = Plot(Scale(LOWEST_AUC, 1, 0, 100), Scale(-1, 1, 10, 0))
    value, low, high = (max(auc, LOWEST_AUC) for auc in figure)
    axis = plot.line([(LOWEST_AUC, 0), (1, 0)], "grid") + plot.vertical(CHANCE, "grid")
    return axis + plot.line([(low, 0), (high, 0)], "own") + plot.dot(value, 0, 2.6)


def histogram(counts: Sequence[int]) -> SafeString:
    """For a view box of 100 by 20."""
    plot = Plot(Scale(0, len(counts), 0, 100), Scale(0, max(counts), 20, 0))
    return plot.marks(enumerate(counts), f"h{plot.x(1) - 1:.1f}V20h{1 - plot.x(1):.1f}z", "bars")


def confusion_cells(row: Sequence[int]) -> list[ConfusionCell]:
    return [ConfusionCell(count, count / max(1, sum(row))) for count in row]


def _frame(plot: Plot, across: str, up: str) -> SafeString:
    top = plot.x.high
    ticks = plotting.ticks(plotting.quarters(top), ".0%")
    return plotting.square_frame(plot, ticks, ticks, across, up) + plot.line([(0, 0), (top, top)], "diagonal")
