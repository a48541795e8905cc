"""Storing an import that has been confirmed. It can hold a lifetime of readings, so that is a worker's job."""

from collections.abc import Iterator
from contextlib import AbstractContextManager
from datetime import timedelta
from typing import Any, NamedTuple

from django.db.models import Q
from django.utils import timezone

from accounts.export import HeldFile, json_file
from accounts.models import User, lock_accounts
from accounts.time_zones import in_zone_of
from ml.readers.health_records.history import History, Person
from predictions.diary.saving import add_imported
from predictions.exchange.imports.additions import Additions, Conversion
from predictions.exchange.imports.held import only_new
from predictions.exchange.imports.kind import IMPORT
from predictions.exchange.imports.person import Comparison
from predictions.exchange.imports.result import SOURCES, ImportInputs
from predictions.jobs import lifecycle
from predictions.jobs.registry import JobType
from predictions.medicines.saving import record_of
from predictions.models import Import, ImportedValue, Record, State
from predictions.models.job import PENDING
from predictions.plan.stored import renew_after_commit
from predictions.records.adding import add_together, new_record

KEPT = timedelta(hours=24)


class Confirmed(NamedTuple):
    additions: Additions
    person: Person
    has_missing_pages: bool


class ImportJob(JobType[Import, Confirmed]):
    model = Import

    def compute(self, job: Import) -> Confirmed:
        history = History.model_validate_json(job.histories[job.date_order])
        with in_zone_of(job.patient):
            return Confirmed(Conversion(history).additions, history.person, history.has_missing_pages)

    def ending(self, job: Import) -> AbstractContextManager[Any]:
        return lock_accounts(job.patient_id)

    def store(self, job: Import, product: Confirmed) -> None:
        """What is new is settled only now, under the lock: the history may have changed since the preview."""
        job.refresh_from_db(fields=["sender"])  # whose account may have gone meanwhile
        with in_zone_of(job.patient):
            new = only_new(job.patient_id, product.additions)
            new.values += Comparison(product.person, job.patient).news()
            if new:
                _add_to_history(job, new, has_missing_pages=product.has_missing_pages)

    def ended(self, job: Import) -> None:
        if job.state != State.FAILED:
            Import.objects.filter(pk=job.pk).update(histories={}, previews={})

    def tidy(self) -> None:
        Import.objects.filter(~Q(state__in=PENDING), created_at__lt=timezone.now() - KEPT).only(
            "queue"
        ).delete()


def confirm(job: Import, date_order: str) -> None:
    """After a failure, it tries again."""
    states = (State.UNCONFIRMED, State.FAILED)
    with lock_accounts(job.patient_id):
        Import.objects.filter(pk=job.pk, state__in=states).update(date_order=date_order)
        lifecycle.restart(job, *states)


def waiting_import_files(patient: User) -> Iterator[HeldFile]:
    waiting = patient.imports.filter(sender=patient).exclude(state=State.DONE).order_by("created_at")
    if rows := list(waiting.values("id", "created_at", "source", "state", "histories")):
        yield json_file("waiting-imports.json", rows)


def _add_to_history(job: Import, new: Additions, *, has_missing_pages: bool) -> None:
    renew_after_commit(job.patient_id)
    inputs = ImportInputs(
        source=job.source,
        value_count=len(new.values),
        home_reading_count=len(new.home_readings),
        medicine_count=len(new.medicines),
        has_missing_pages=has_missing_pages,
    )
    record = new_record(job.patient, IMPORT, inputs)
    record.pk, record.entered_by_name = job.pk, job.entered_by_name
    add_together([record], job.sender_id)
    for value in new.values:
        value.record = record
    ImportedValue.objects.bulk_create(new.values, batch_size=2000)

    parts = [record_of(job.patient, medicine) for medicine in new.medicines]
    add_together(parts, None)
    if readings := add_imported(job.patient, new.home_readings, str(SOURCES[job.source])):
        parts.append(readings)
    Record.objects.filter(pk__in=[part.pk for part in parts]).update(
        part_of=record, entered_by=record.entered_by_id, entered_by_name=record.entered_by_name
    )
