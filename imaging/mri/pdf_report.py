"""A heart MRI's PDF: the result that stands, whether signed or automatic."""

from collections.abc import Iterator
from datetime import date

from django.utils.formats import date_format
from django.utils.translation import gettext as _

from accounts.wording import say
from imaging.mri.bullseye_presenter import INK, SIDE, BullseyePresenter, Plot
from imaging.mri.change import Comparison, comparison_with_last
from imaging.mri.measurements_presenter import MeasurementsPresenter, Row
from imaging.mri.presenter import MriPresenter
from imaging.mri.standing import StandingMri
from imaging.reading.export.pdf_report import scan_pdf
from predictions.pdf import Block, Figure, Label, Style, figures, paragraph, svg_points, table

PLOT_SCALE = 0.72


def pdf(standing: StandingMri) -> bytes:
    return scan_pdf(standing.record, standing.reading, _content(standing))


def _content(standing: StandingMri) -> Iterator[Block]:
    result = standing.result
    presenter = MriPresenter(result, standing.reading)
    yield paragraph(_("Rough measurements") if result.rough else _("Measurements"), Style.HEADING)
    yield paragraph(presenter.summary())
    if result.pattern and not standing.reading:
        yield paragraph(_("A likeness is not a diagnosis."))
    yield from (paragraph(say(warning)) for warning in result.warnings)
    yield from _measurements(presenter.measurements)
    if result.bullseye:
        yield from _wall(BullseyePresenter(result.bullseye))
    if (comparison := comparison_with_last(standing)) and comparison.day:
        yield from _changes(comparison, comparison.day)
    yield paragraph(_("About this report"), Style.HEADING)
    yield paragraph(" · ".join(presenter.measurements.person_details()))
    yield from map(paragraph, presenter.measurements.range_sources())
    yield paragraph(say(result.terms))


def _measurements(measurements: MeasurementsPresenter) -> Iterator[Block]:
    heads = (_("Measure"), _("This scan"), _("For body size"), _("Usual range"), "")
    rows = (_cells(row) for each in measurements.tables() for row in each.rows)
    yield table(rows, 0.34, 0.19, 0.16, 0.17, 0.14, heads=heads)
    if area := measurements.body_surface():
        yield paragraph(_("Body surface area: %(area)s") % {"area": area})


def _cells(row: Row) -> tuple[str, ...]:
    ungraded = ("", _("Uncertain") if row.is_uncertain else "")
    usual = (row.standing.range, row.standing.level) if row.standing else ungraded
    return row.term, row.value, row.indexed or "", *usual


def _changes(comparison: Comparison, since: date) -> Iterator[Block]:
    day = date_format(since)
    yield paragraph(_("Change since the MRI of %(day)s") % {"day": day}, Style.HEADING)
    rows = ((row.term, row.before, row.now, row.change, row.verdict) for row in comparison.rows)
    heads = (_("Measure"), _("Then"), _("Now"), _("Change"), "")
    yield table(rows, 0.34, 0.14, 0.14, 0.14, 0.24, heads=heads)
    yield paragraph(" ".join(comparison.remarks))


def _wall(bullseye: BullseyePresenter) -> Iterator[Block]:
    yield paragraph(_("The left ventricle’s wall, by segment"), Style.HEADING)
    if caveat := bullseye.caveat():
        yield paragraph(caveat)
    if plots := bullseye.plots():
        yield figures(*map(_figure, plots))


def _figure(plot: Plot) -> Figure:
    sectors = "".join(
        f'<polygon fill="{sector.fill}" points="{svg_points(sector.outline)}"/>' for sector in plot.sectors
    )
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {SIDE} {SIDE}" stroke="{INK}" stroke-width="0.3">'
        f"{sectors}</svg>"
    )
    labels = [
        Label(
            text=each.text,
            at=(each.at[0] * PLOT_SCALE, each.at[1] * PLOT_SCALE),
            colour=each.colour,
            degrees=each.degrees,
        )
        for each in plot.labels
    ]
    side = SIDE * PLOT_SCALE
    return Figure(svg=svg, width=side, height=side, caption=plot.title, labels=labels)
