"""Every change to a diary. Each ends by saving the records concerned, so their facts and the plan follow."""

from collections.abc import Iterable, Sequence
from datetime import timedelta
from uuid import UUID, uuid5

from django.db.models import Max
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User, lock_accounts
from ml.plan.home_monitoring import are_dangerous
from ml.stored import as_json
from predictions.diary.kind import DIARY
from predictions.diary.result import DiaryInputs, NewReading, measured
from predictions.models import Reading, Record
from predictions.plan.stored import plan_of, renew_after_commit
from predictions.records.adding import TooManyEntries, add_record, new_record

MOST_A_MONTH = 2000  # typed or sent one by one; an import has its own limit
IMPORT_MARKED_FOR = timedelta(days=30)  # what was a danger longer ago calls for nothing now


def add_reading(patient: User, reading: NewReading, reading_id: UUID | None = None) -> Reading:
    """Sent again under the same id, it is one reading."""
    row = _row(patient.pk, reading)
    row.pk = reading_id or row.pk
    _check_room(row)
    _mark_dangerous(patient.pk, [row])
    with lock_accounts(patient.pk):
        if reading_id and (held := patient.readings.filter(pk=reading_id).first()):
            return held
        row.record = _record_for_month(patient, row)
        row.save(force_insert=True)
        _sum_up(row.record, has_new_danger=row.is_dangerous)
    return row


def correct_reading(wrong: Reading, reading: NewReading) -> Reading:
    """An imported one stays with its import, and a typed one goes to the month of its new date."""
    row = _row(wrong.patient_id, reading)
    row.pk, row.fingerprint = wrong.pk, wrong.fingerprint
    _check_room(row)
    _mark_dangerous(row.patient_id, [row])
    with lock_accounts(row.patient_id):
        wrong.refresh_from_db()
        row.record = before = wrong.record
        if DIARY.inputs_of(before).month not in (None, row.day.replace(day=1)):
            row.record = _record_for_month(wrong.patient, row)
        row.save(force_update=True)
        for record in {before, row.record}:
            _sum_up(record, has_new_danger=row.is_dangerous and record == row.record)
    return row


def delete_reading(reading: Reading) -> None:
    with lock_accounts(reading.patient_id):
        reading.refresh_from_db()
        reading.delete()
        _sum_up(reading.record)


def not_yet_held(patient_id: UUID, readings: Iterable[NewReading]) -> list[NewReading]:
    """Without those that are in the diary, corrected since or not."""
    held = set(Reading.objects.filter(patient=patient_id).values_list("fingerprint", flat=True))
    return [reading for reading in readings if reading.fingerprint not in held]


def add_imported(patient: User, readings: Sequence[NewReading], source: str) -> Record | None:
    """One record for all that are new, or None if none is. Deleting the record undoes the import."""
    with lock_accounts(patient.pk):
        rows = [_row(patient.pk, reading) for reading in not_yet_held(patient.pk, readings)]
        if not rows:
            return None
        since = timezone.now() - IMPORT_MARKED_FOR
        _mark_dangerous(patient.pk, [row for row in rows if row.taken_at > since])
        record = add_record(new_record(patient, DIARY, DiaryInputs(source=source)), patient)
        for row in rows:
            row.record_id = record.pk
        Reading.objects.bulk_create(rows, batch_size=2000)
        _sum_up(record)
        renew_after_commit(patient.pk)
    return record


def _row(patient_id: UUID, reading: NewReading) -> Reading:
    clock = reading.taken_at
    return Reading(
        patient_id=patient_id,
        day=clock.date(),
        time=clock.time(),
        fingerprint=reading.fingerprint,
        **dict(reading),
    )


def _mark_dangerous(patient_id: UUID, rows: list[Reading]) -> None:
    verdicts = are_dangerous(plan_of(patient_id), [measured(row) for row in rows])
    for row, is_dangerous in zip(rows, verdicts, strict=True):
        row.is_dangerous = is_dangerous


def _check_room(row: Reading) -> None:
    if Reading.objects.filter(record=_month_id(row)).exclude(pk=row.pk).count() >= MOST_A_MONTH:
        text = _("A month can hold %(most)s readings, and that one is full.")
        raise TooManyEntries(text % {"most": MOST_A_MONTH})


def _month_id(row: Reading) -> UUID:
    return uuid5(row.patient_id, f"{DIARY.name} {row.day:%Y-%m}")


def _record_for_month(patient: User, row: Reading) -> Record:
    if held := patient.records.filter(pk=_month_id(row)).first():
        return held
    record = new_record(patient, DIARY, DiaryInputs(month=row.day.replace(day=1)))
    record.pk = _month_id(row)
    return add_record(record, patient)


def _sum_up(record: Record, *, has_new_danger: bool = False) -> None:
    """A record stands under its newest reading, and goes with its last one."""
    readings = record.readings
    if not (newest := readings.aggregate(at=Max("taken_at"))["at"]):
        record.delete()
        return
    counts = {"count": readings.count(), "dangerous_count": readings.filter(is_dangerous=True).count()}
    record.inputs = as_json(DIARY.inputs_of(record).model_copy(update=counts), DiaryInputs)
    record.occurred_at = newest
    if has_new_danger:
        record.version += 1  # so that it awaits a clinician who has seen the month before
    record.save()
