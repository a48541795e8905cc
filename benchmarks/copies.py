"""Copies of records on earlier days, and of whole patients. Set Django up first."""

import json
import random
from collections import defaultdict
from collections.abc import Iterable
from datetime import date, datetime, time, timedelta
from typing import Any, TypeVar
from uuid import UUID, uuid4

from django.db import connection, models
from django.utils import timezone

from accounts.models import AccessEntry, Action, Share, User
from imaging.models import Study
from predictions.diary.kind import DIARY
from predictions.diary.result import DiaryInputs, NewReading
from predictions.models import Fact, PlanSummary, Reading, Record, Review, SeenVersion, StoredPlan, Verdict
from predictions.records.adding import new_record
from predictions.records.kinds import kind_of

Row = TypeVar("Row", bound=models.Model)

REVIEWED_SHARE = 0.9
HANDLE_LENGTH = 8
# Each table that holds a patient, and the column that picks their rows.
TABLES_OF_A_PATIENT: dict[type[models.Model], str] = {
    User: "id",
    Share: "patient_id",
    Record: "patient_id",
    Fact: "patient_id",
    StoredPlan: "patient_id",
    PlanSummary: "patient_id",
    AccessEntry: "patient_id",
    Study: "record_id",
    Review: "record_id",
    SeenVersion: "record_id",
}


def handle_of(patient_id: UUID) -> str:
    return patient_id.hex[:HANDLE_LENGTH]


def id_starting(handle: str) -> UUID:
    return UUID(handle + uuid4().hex[len(handle) :])


def copy_records(
    originals: Iterable[tuple[Record, int]],
    patient_id: UUID,
    clinician: User,
    chance: random.Random,
    handle: str = "",
) -> None:
    """Each goes back by its number of days. With a handle, the ids start with it and the scans have no files."""
    rows: dict[type[models.Model], list[models.Model]] = defaultdict(list)
    for original, days in originals:
        for row in _copy_of(original, timedelta(days), patient_id, handle):
            rows[type(row)].append(row)
            if isinstance(row, Record) and kind_of(row).needs_review:
                for trace in _traces_of(clinician, row, is_reviewed=chance.random() < REVIEWED_SHARE):
                    rows[type(trace)].append(trace)
    for model, own in rows.items():
        model._base_manager.bulk_create(own)


def _copy_of(original: Record, back: timedelta, patient_id: UUID, handle: str) -> Iterable[models.Model]:
    made_on, at = timezone.localdate(original.created_at), original.created_at - back
    inputs = json.dumps(original.inputs).replace(made_on.isoformat(), (made_on - back).isoformat())
    record = _like(original, id=id_starting(handle), patient_id=patient_id, inputs=json.loads(inputs))
    record.occurred_at = record.created_at = at
    record.facts_are_stale, record.version = True, 1
    yield record
    if study := getattr(original, "study", None):
        yield (
            Study(record_id=record.pk, size=1)
            if handle
            else _like(study, record_id=record.pk, upload_id=None)
        )
    if document := getattr(original, "document", None):
        yield _like(document, record_id=record.pk)
    for value in original.imported_values.all():
        yield _like(value, id=None, record_id=record.pk, at=value.at - back)
    for marking in original.markings.all():
        yield _like(marking, id=None, record_id=record.pk, created_at=at)


def _traces_of(clinician: User, record: Record, *, is_reviewed: bool) -> Iterable[models.Model]:
    name, at = str(clinician), record.created_at
    yield AccessEntry(
        patient_id=record.patient_id,
        actor=clinician,
        actor_name=name,
        action=Action.OPENED_RESULT,
        record_id=record.pk,
        at=at,
    )
    if is_reviewed:
        seen = {"record_id": record.pk, "version": record.version, "clinician": clinician}
        yield Review(**seen, clinician_name=name, verdict=Verdict.AGREE, created_at=at)
        yield SeenVersion(**seen)


def _like(row: Row, **changes: Any) -> Row:
    return type(row)(
        **{field.attname: getattr(row, field.attname) for field in row._meta.concrete_fields} | changes
    )


def copy_patients(patient_id: UUID, handles: list[str]) -> None:
    """With their facts and plan, within the database: deriving those again would take many minutes.

    Wherever the patient's handle stands, in an id, a name or a plan, each copy has its own.
    """
    handle = handle_of(patient_id)
    first, last = (UUID(handle.ljust(32, digit)) for digit in "0f")
    span = [User._meta.pk.get_db_prep_value(each, connection) for each in (first, last)]
    with connection.cursor() as cursor:
        for model, column in TABLES_OF_A_PATIENT.items():
            fields = [each for each in model._meta.concrete_fields if each is not model._meta.auto_field]
            names = [connection.ops.quote_name(str(field.column)) for field in fields]
            values = [
                _with_new_handle(field, name, handle) for field, name in zip(fields, names, strict=True)
            ]
            cursor.executemany(
                f"INSERT INTO {model._meta.db_table} ({', '.join(names)}) SELECT {', '.join(values)} "
                f"FROM {model._meta.db_table} WHERE {column} BETWEEN %(first)s AND %(last)s",
                [{"handle": each, "first": span[0], "last": span[1]} for each in handles],
            )


def _with_new_handle(field: Any, column: str, handle: str) -> str:
    holds_id = isinstance(field.target_field if field.is_relation else field, models.UUIDField)
    if not holds_id and field.name not in ("name", "email", "words", "patient_words", "plan"):
        return column
    replaced = f"REPLACE(CAST({column} AS TEXT), '{handle}', %(handle)s)"
    return f"CAST({replaced} AS {field.db_type(connection)})"


def add_diary_month(patient: User, day: date, chance: random.Random) -> None:
    """Readings each morning and evening of that day's month, short of today."""
    month = day.replace(day=1)
    days = [each for index in range(31) if (each := month + timedelta(index)).month == month.month]
    readings = [
        NewReading(
            taken_at=timezone.make_aware(datetime.combine(each, time(hour))),
            systolic_bp=round(chance.gauss(136, 8)),
            diastolic_bp=round(chance.gauss(82, 5)),
            pulse=round(chance.gauss(68, 5)),
            weight_kg=round(chance.gauss(82, 1), 1) if hour < 12 else None,
        )
        for each in days
        for hour in (7, 19)
        if each < timezone.localdate()
    ]
    if not readings:
        return
    newest = readings[-1].taken_at
    record = new_record(patient, DIARY, DiaryInputs(month=month, count=len(readings)), occurred_at=newest)
    record.created_at = readings[0].taken_at
    Record.objects.bulk_create([record])
    Reading.objects.bulk_create(
        Reading(
            patient=patient,
            record=record,
            day=each.taken_at.date(),
            time=each.taken_at.time(),
            entered_at=each.taken_at,
            fingerprint=each.fingerprint,
            **dict(each),
        )
        for each in readings
    )
