"""What every scan's PDF has: whose it is, who stands behind it, and the small print."""

from collections.abc import Iterable, Iterator

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from imaging.models import SignedReading
from predictions.models import Record
from predictions.pdf import Block, Style, letterhead, note, pages, paragraph
from predictions.records.kinds import kind_of
from predictions.records.verdicts import verdicts_of


def scan_pdf(record: Record, reading: SignedReading | None, content: Iterable[Block]) -> bytes:
    title = str(kind_of(record).label)
    parts = [*_heading(record, title), *_standing(record, reading), *content, *_small_print(record)]
    return pages(title, parts, record.patient)


def _heading(record: Record, title: str) -> Iterator[Block]:
    day = {"day": date_format(timezone.localdate(record.occurred_at))}
    when = _("Scanned %(day)s") if kind_of(record).is_dated(record) else _("Undated, uploaded %(day)s")
    return letterhead(title, record.patient, when % day)


def _standing(record: Record, reading: SignedReading | None) -> Iterator[Block]:
    if reading:
        signed = timezone.localtime(reading.created_at)
        when = f"{date_format(signed, 'DATETIME_FORMAT')} {date_format(signed, 'T')}"
        yield paragraph(
            _("Signed by %(name)s, %(when)s") % {"name": reading.clinician_name, "when": when}, Style.STRONG
        )
    else:
        yield paragraph(_("This result is automatic. No clinician has signed it."), Style.STRONG)
    for dispute in verdicts_of(record).disputes:
        yield paragraph(dispute.in_words, Style.STRONG)
        yield note(dispute.note)
    if reading and reading.conclusion:
        yield paragraph(_("Conclusion"), Style.HEADING)
        yield note(reading.conclusion)


def _small_print(record: Record) -> Iterator[Block]:
    if record.model_version:
        yield paragraph(_("Model: %(version)s") % {"version": record.model_version})
