"""A marked calcium CT's PDF."""

from collections.abc import Iterator
from dataclasses import astuple

from django.utils.translation import gettext as _

from accounts.wording import say
from imaging.ct import markings
from imaging.ct.presenter import CtPresenter
from imaging.ct.result import CtResult
from imaging.models import Marking
from imaging.reading.export.pdf_report import scan_pdf
from predictions.models import Record
from predictions.pdf import Block, Style, paragraph, table


def pdf(record: Record, marking: Marking) -> bytes:
    presenter = CtPresenter(markings.scores_to_show(record, marking))
    return scan_pdf(record, marking, _content(presenter, CtResult.model_validate(record.result)))


def _content(presenter: CtPresenter, result: CtResult) -> Iterator[Block]:
    yield paragraph(_("Scores"), Style.HEADING)
    heads = (_("Where"), _("Agatston score"), _("Volume, mm³"), "")
    rows = map(astuple, [*presenter.artery_rows(), *presenter.total_rows()])
    yield table(rows, 0.3, 0.16, 0.16, 0.38, heads=heads)
    yield from map(paragraph, presenter.points())
    yield paragraph(_("About this report"), Style.HEADING)
    yield from (paragraph(say(warning)) for warning in result.warnings)
