"""A history as a list, for templates/predictions/rows.html."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.core.paginator import Page, Paginator
from django.db.models import Q, Subquery, prefetch_related_objects
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from accounts.models import User
from ml.band import Band
from predictions.models import Record, State
from predictions.models.record import RecordQuerySet
from predictions.records.kinds import kind_of, prefetched, registered
from predictions.records.verdicts import Verdicts, verdicts_of

PAGE_SIZE = 20


@dataclass(frozen=True)
class Row:
    record: Record
    title: str
    summary: str
    band_label: str
    verdicts: Verdicts
    url: str
    band: Band | None = None
    is_series: bool = False


def page_of(patient: User, number: str | None, size: int = PAGE_SIZE) -> Page[Record]:
    return Paginator(folded(Record.objects.entries_of(patient)).listed(), size).get_page(number)


def folded(records: RecordQuerySet) -> RecordQuerySet:
    """Given newest first. Of the results that make a series, only the newest is left, to stand for it."""
    kept = Q()
    for kind in registered.values():
        if kind.comes_in_series:
            in_series = Q(kind=kind.name, state=State.DONE)
            kept &= ~in_series | Q(pk=Subquery(records.filter(in_series).values("pk")[:1]))
    return records.filter(kept)


def rows(records: Iterable[Record], *, for_clinician: bool = False) -> list[Row]:
    """Of a list that has been `folded`."""
    return [_as_series(row) for row in single_rows(records, for_clinician=for_clinician)]


def single_rows(records: Iterable[Record], *, for_clinician: bool = False) -> list[Row]:
    records = prefetched(records)
    prefetch_related_objects(records, "reviews")
    return [_row(record, for_clinician) for record in records]


def _row(record: Record, for_clinician: bool) -> Row:
    """A disputed result shows no band or advice: the plan says what still counts."""
    kind, verdicts = kind_of(record), verdicts_of(record)
    label_of = kind.clinical_band_label if for_clinician else kind.band_label
    band_label = "" if verdicts.disputes else label_of(record)
    url = record.get_absolute_url()
    return Row(record, title_of(record), summary_of(record), band_label, verdicts, url, kind.band(record))


def _as_series(row: Row) -> Row:
    record = row.record
    series = record.state == State.DONE and kind_of(record).series(record.patient_id)
    if not series:
        return row
    return Row(record, series.title, series.summary, "", verdicts_of(record, []), series.url, is_series=True)


def day_of(record: Record) -> str:
    day = date_format(timezone.localdate(record.occurred_at))
    return day if kind_of(record).is_dated(record) else _("undated, uploaded %(day)s") % {"day": day}


def title_of(record: Record) -> str:
    return f"{kind_of(record).label}, {day_of(record)}"


def summary_of(record: Record) -> str:
    if record.state == State.UNCONFIRMED:
        return _("Not measured yet: it may be someone else's scan, and needs confirming.")
    return kind_of(record).summary(record) if record.state == State.DONE else ""
