"""Reading a file, and saying what it would add. Nothing here touches the history."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from datetime import datetime
from pathlib import Path
from typing import NamedTuple
from uuid import UUID

from django.db.models import Max

from accounts.models import User
from ml.plan.facts import BLOOD_PRESSURE, HOME_READING, Standing
from ml.readers.dates import DateOrder, DateQuestion, Precision
from ml.readers.health_records.history import History
from ml.readers.health_records.reading import read_history
from predictions.diary.result import NewReading
from predictions.exchange.imports.additions import IN_THE_DIARY, Additions, Conversion
from predictions.exchange.imports.days import day_of
from predictions.exchange.imports.held import only_new, sort_medicines
from predictions.exchange.imports.person import Comparison
from predictions.exchange.imports.result import ListedMedicine, NewestValue, Preview, Series
from predictions.models import Import, ImportedValue, Queue, State
from predictions.plan.facts import facts_of

NO_DOUBT = ""  # in place of an order of day and month
AS_HOME_FACTS = {BLOOD_PRESSURE: HOME_READING, "pulse": "home_pulse"}


class Span(NamedTuple):
    total: int
    oldest: ImportedValue
    newest: ImportedValue


def new_import(patient: User, path: Path, source: str, progress: Callable[[float], None]) -> Import:
    """Not saved yet. For a worker, in the patient's time zone. Raises Refusal.

    A file whose dates can be taken in two ways is read in both, so that it need not be kept for the answer.
    """
    found = read_history(path, progress=progress)
    question = found if isinstance(found, DateQuestion) else None
    ways = (
        {each.value: read_history(path, date_order=each) for each in DateOrder}
        if question
        else {NO_DOUBT: found}
    )
    histories = {order: history for order, history in ways.items() if isinstance(history, History)}
    return Import(
        patient=patient,
        source=source,
        queue=Queue.SCANS,
        state=State.UNCONFIRMED,
        histories={
            order: history.model_dump_json(exclude_defaults=True) for order, history in histories.items()
        },
        previews={
            order: _preview(patient, history, question).model_dump(mode="json")
            for order, history in histories.items()
        },
    )


def _preview(patient: User, history: History, question: DateQuestion | None) -> Preview:
    conversion, comparison = Conversion(history), Comparison(history.person, patient)
    new = only_new(patient.pk, conversion.additions)
    unlisted = sort_medicines(patient.pk, conversion.additions.medicines).left_out
    already_held = len(conversion.additions) - len(new) - len(unlisted)
    new.values += comparison.news()
    return Preview(
        person=history.person,
        may_be_someone_else=comparison.may_be_someone_else,
        has_missing_pages=history.has_missing_pages,
        question=question,
        series=tuple(_series(patient.pk, new)),
        medicines=tuple(ListedMedicine.model_validate(each, from_attributes=True) for each in new.medicines),
        already_held=already_held,
        left_out=(*unlisted, *conversion.left_out),
    )


def _series(patient_id: UUID, new: Additions) -> Iterator[Series]:
    standing = facts_of(patient_id).exclude(standing=Standing.DISPUTED).exclude(number=None, choice="")
    newest_held: dict[str, datetime] = dict(standing.values_list("name").annotate(Max("at")))
    for span in (*_home_spans(new.home_readings), *_spans(new.values)):
        oldest, newest = span.oldest, span.newest
        is_in_diary = newest.at_home and not newest.is_average
        held_at = newest_held.get(AS_HOME_FACTS.get(newest.name, newest.name) if is_in_diary else newest.name)
        yield Series(
            name=newest.name,
            at_home=newest.at_home,
            count=span.total,
            first=day_of(oldest),
            last=day_of(newest),
            newest=NewestValue.model_validate(newest, from_attributes=True),
            is_outdated=held_at is not None and held_at > newest.at,
        )


def _spans(values: list[ImportedValue]) -> Iterator[Span]:
    by_name = defaultdict(list)
    for value in sorted(values, key=lambda each: each.at):
        by_name[value.name, value.at_home].append(value)
    return (Span(len(own), own[0], own[-1]) for own in by_name.values())


def _home_spans(readings: list[NewReading]) -> Iterator[Span]:
    readings = sorted(readings, key=lambda each: each.taken_at)
    for measure in ("systolic_bp", *IN_THE_DIARY):
        if own := [each for each in readings if getattr(each, measure)]:
            yield Span(len(own), _as_value(own[0], measure), _as_value(own[-1], measure))


def _as_value(reading: NewReading, measure: str) -> ImportedValue:
    return ImportedValue(
        name=BLOOD_PRESSURE if measure == "systolic_bp" else measure,
        number=getattr(reading, measure),
        diastolic=reading.diastolic_bp,
        unit=reading.weight_unit if measure == "weight_kg" else "",
        at=reading.taken_at,
        precision=Precision.TIME,
        at_home=True,
    )
