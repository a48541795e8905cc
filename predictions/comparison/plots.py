"""The insides of the comparison's SVG plots. They need no script, and static/css/comparison.css styles them."""

from collections.abc import Sequence

from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import gettext as _

Points = Sequence[Sequence[float]]
LEFT, TOP, SIDE = 56, 10, 230  # in a view box of 305 by 285
LOWEST_AUC = 0.4


def roc(points: Points, rival: Points) -> SafeString:
    lines = [_line([(0, 0), *each], style, 1) for each, style in ((rival, "rival"), (points, "own")) if each]
    return mark_safe(_frame(1, _("False alarms among those without"), _("Cases found")) + "".join(lines))


def calibration(points: Points, rival: Points) -> SafeString:
    highest = max(value for point in (*points, *rival) for value in point)
    top = next(top for top in (0.04, 0.2, 0.4, 0.6, 0.8, 1) if top >= highest)
    marks = format_html_join("", '<circle cx="{}" cy="{}" r="4"/>', (_place(x, y, top) for x, y in points))
    frame = _frame(top, _("Predicted"), _("Found"))
    return mark_safe(frame + _line(rival, "rival", top) + _line(points, "own", top) + marks)


def interval_bar(figure: Sequence[float]) -> SafeString:
    """For a view box of 100 by 10, with a tick at chance."""
    chance, value, low, high = (
        f"{100 * max(auc - LOWEST_AUC, 0) / (1 - LOWEST_AUC):.1f}" for auc in (0.5, *figure)
    )
    return format_html(
        '<path class="grid" d="M0 5H100M{} 0v10"/><path class="own" d="M{} 5H{}"/><circle cx="{}" cy="5" r="2.6"/>',
        *(chance, low, high, value),
    )


def histogram(counts: Sequence[int]) -> SafeString:
    """For a view box of 100 by 20."""
    step, heights = 100 / len(counts), [20 * count / max(counts) for count in counts]
    bars = (
        f"M{place * step:.1f} 20v-{height:.1f}h{step - 1:.1f}V20z" for place, height in enumerate(heights)
    )
    return format_html('<path class="bars" d="{}"/>', "".join(bars))


def confusion_cells(row: Sequence[int]) -> list[dict[str, float]]:
    """Each in one of five shades, by its share of the row."""
    shares = [count / max(1, sum(row)) for count in row]
    return [
        {"count": count, "share": share, "shade": int(4.99 * share)}
        for count, share in zip(row, shares, strict=True)
    ]


def _frame(top: float, across: str, up: str) -> SafeString:
    ticks = [(*_place(top * step / 4, top * step / 4, top), f"{top * step / 4:.0%}") for step in range(5)]
    grid = format_html_join(
        "",
        f'<path class="grid" d="M{{0}} {TOP}v{SIDE}M{LEFT} {{1}}h{SIDE}"/>'
        f'<text x="{{0}}" y="{TOP + SIDE + 18}">{{2}}</text><text x="{LEFT - 20}" y="{{1}}" dy="4">{{2}}</text>',
        ticks,
    )
    labels = format_html(
        '<text x="{}" y="{}">{}</text><text transform="translate(11 {}) rotate(-90)">{}</text>',
        *(LEFT + SIDE // 2, TOP + SIDE + 38, across, TOP + SIDE // 2, up),
    )
    return grid + labels + _line([(0, 0), (1, 1)], "diagonal", 1)


def _line(points: Points, style: str, top: float) -> SafeString:
    places = " ".join(",".join(_place(x, y, top)) for x, y in points)
    return format_html('<polyline class="{}" points="{}"/>', style, places)


def _place(x: float, y: float, top: float) -> tuple[str, str]:
    return f"{LEFT + SIDE * x / top:.1f}", f"{TOP + SIDE * (1 - y / top):.1f}"
