"""Every change to a list of medicines."""

from collections.abc import Iterable
from uuid import UUID

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User, lock_accounts
from ml.stored import as_json
from predictions.medicines.kind import MEDICINE, medicines_of, moment_on
from predictions.medicines.result import Medicine
from predictions.models import Record
from predictions.records.access import changing_record
from predictions.records.adding import TooManyEntries, add_record, new_record

MOST_MEDICINES = 500


def not_yet_listed(patient_id: UUID, medicines: Iterable[Medicine]) -> list[Medicine]:
    """Each once, without those that are on the list, stopped since or not."""
    listed = {each.medicine.identity for each in medicines_of(patient_id)}
    return list({each.identity: each for each in medicines if each.identity not in listed}.values())


def record_of(patient: User, medicine: Medicine) -> Record:
    """Not saved yet. It stands in the history under the day on which the medicine was started."""
    return new_record(patient, MEDICINE, medicine, occurred_at=moment_on(medicine.started_on))


def add_medicine(patient: User, medicine: Medicine) -> tuple[Record, bool]:
    """Its record, and whether that is new: the very same medicine is listed once."""
    if patient.records.filter(kind=MEDICINE.name).count() >= MOST_MEDICINES:
        text = _("The list can hold %(most)s medicines, and is full. Delete an old entry first.")
        raise TooManyEntries(text % {"most": MOST_MEDICINES})
    with lock_accounts(patient.pk):
        for each in medicines_of(patient.pk):
            if _course(each.medicine) == _course(medicine):
                return each.record, False
        return add_record(record_of(patient, medicine), patient), True


def change_medicine(record: Record, medicine: Medicine) -> None:
    """The record keeps its id, so the import that brought it can still be undone."""
    with changing_record(record):
        before, now = MEDICINE.inputs_of(record), timezone.now()
        stop_noted_at = (before.stop_noted_at if before.is_stopped else now) if medicine.is_stopped else None
        changed = medicine.model_copy(update={"stated_at": now, "stop_noted_at": stop_noted_at})
        record.inputs = as_json(changed, Medicine)
        record.occurred_at = moment_on(medicine.started_on) or record.created_at
        record.save()


def _course(medicine: Medicine) -> tuple[object, ...]:
    return *medicine.identity, medicine.is_stopped, medicine.stopped_on
