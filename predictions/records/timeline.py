"""A history as a list, for templates/predictions/rows.html."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.core.paginator import Page, Paginator
from django.db.models import prefetch_related_objects
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from accounts.models import User
from predictions.models import Record, State
from predictions.records.kinds import kind_of, prefetched
from predictions.records.verdicts import Verdicts, verdicts_of

PAGE_SIZE = 20


@dataclass(frozen=True)
class Row:
    record: Record
    title: str
    summary: str
    band_label: str
    verdicts: Verdicts


def page_of(patient: User, number: str | None, size: int = PAGE_SIZE) -> Page[Record]:
    return Paginator(Record.objects.entries_of(patient).listed(), size).get_page(number)


def rows(records: Iterable[Record], *, for_clinician: bool = False) -> list[Row]:
    records = prefetched(records)
    prefetch_related_objects(records, "reviews")
    return [_row(record, for_clinician) for record in records]


def _row(record: Record, for_clinician: bool) -> Row:
    """A disputed result shows no band or advice: the plan says what still counts."""
    kind, verdicts = kind_of(record), verdicts_of(record)
    label_of = kind.clinical_band_label if for_clinician else kind.band_label
    band_label = "" if verdicts.disputes else label_of(record)
    return Row(record, title_of(record), summary_of(record), band_label, verdicts)


def day_of(record: Record) -> str:
    day = date_format(timezone.localdate(record.occurred_at), "j F Y")
    return day if kind_of(record).is_dated(record) else _("undated, uploaded %(day)s") % {"day": day}


def title_of(record: Record) -> str:
    return f"{kind_of(record).label}, {day_of(record)}"


def summary_of(record: Record) -> str:
    if record.state == State.UNCONFIRMED:
        return _("Not measured yet: it may be someone else's scan, and needs confirming.")
    return kind_of(record).summary(record) if record.state == State.DONE else ""
