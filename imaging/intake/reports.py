"""What became of an upload, for its patient and their clinicians."""

from collections.abc import Iterator
from uuid import UUID

from django.db.models import Exists, OuterRef, Q, QuerySet
from django.http import HttpRequest

from accounts.access import user_of
from accounts.export import HeldFile, json_file
from accounts.models import User
from accounts.wording import say
from imaging.models import Study, Upload
from predictions.models import Document, Import, Record, State
from predictions.models.record import RecordQuerySet
from predictions.records.access import of_visible_patients

DOWNLOADED = ("id", "created_at", "entered_by_name", "state", "message", "exam_refusals", "repeats")


def visible_to(user: User) -> QuerySet[Upload]:
    """Those that have arrived whole."""
    return Upload.objects.filter(of_visible_patients(user)).exclude(state=State.RECEIVING).defer("file_sizes")


def without_result(sender: User) -> QuerySet[Upload]:
    """Their own that are still being read, await a yes, or hold something that gave no entry. Newest first."""
    waiting = Import.objects.filter(upload_id=OuterRef("pk"), state__in=(State.UNCONFIRMED, State.FAILED))
    sent = visible_to(sender).filter(sender=sender).annotate(awaits_confirmation=Exists(waiting))
    all_used = Q(state=State.DONE, exam_refusals=[], repeats=[], awaits_confirmation=False)
    return sent.exclude(all_used).order_by("-created_at")


def given_by(upload: Upload) -> Q:
    """A condition on records."""
    imported = Import.objects.filter(upload_id=upload.pk).values("pk")
    studies, documents = (
        model.objects.filter(upload_id=upload.pk).values("pk") for model in (Study, Document)
    )
    return Q(pk__in=studies) | Q(pk__in=documents) | Q(pk__in=imported)  # a join would read the whole history


def records_of(upload: Upload) -> RecordQuerySet:
    return Record.objects.history_of(upload.patient_id).filter(given_by(upload))


def waiting_imports(upload: Upload) -> list[Import]:
    """Those that are not in the history yet."""
    imports = Import.objects.filter(upload_id=upload.pk).exclude(state=State.DONE)
    return list(imports.defer("histories", "previews").order_by("created_at"))


def in_place_of_record(user: User, record_id: UUID) -> Upload | None:
    """An upload stands for its first record until that exists, and for good if it gave none."""
    if not Upload.objects.filter(pk=record_id).exists():  # most ids that are polled are a form's
        return None
    waiting = Import.objects.filter(pk=OuterRef("pk")).exclude(state=State.DONE)
    has_record = Exists(Record.objects.filter(pk=OuterRef("pk")))
    has_gone_on = Q(state=State.DONE, awaits_confirmation=False) & (Q(repeats=[]) | Q(has_record))
    uploads = visible_to(user).annotate(awaits_confirmation=Exists(waiting))
    return uploads.exclude(has_gone_on).filter(pk=record_id).first()


def page_in_place_of_record(request: HttpRequest, record_id: UUID) -> str | None:
    upload = in_place_of_record(user_of(request), record_id)
    return upload.get_absolute_url() if upload else None


def upload_files(patient: User) -> Iterator[HeldFile]:
    if rows := list(patient.uploads.order_by("created_at").values(*DOWNLOADED)):
        for row in rows:
            row |= {"message": say(row["message"]), "exam_refusals": list(map(say, row["exam_refusals"]))}
        yield json_file("uploads.json", rows)
