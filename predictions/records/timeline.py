"""Reading a history, for templates/predictions/rows.html."""

from collections.abc import Iterable
from dataclasses import dataclass

from django.core.paginator import Page, Paginator

from accounts.models import User
from predictions.models import Record, Review

PAGE_SIZE = 20


@dataclass(frozen=True)
class Row:
    record: Record
    band_label: str
    verdict: str | None  # of the latest review


def page_of(patient: User, number: str | None, size: int = PAGE_SIZE) -> Page[Record]:
    return Paginator(Record.objects.history_of(patient).listed(), size).get_page(number)


def rows(records: Iterable[Record]) -> list[Row]:
    records = list(records)
    reviews = Review.objects.filter(record__in=[record.pk for record in records])
    verdicts = dict(reviews.order_by("created_at").values_list("record", "verdict"))
    return [Row(record, record.handler.band_label(record), verdicts.get(record.pk)) for record in records]
