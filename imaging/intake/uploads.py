"""Receiving an upload: start it within the limits, take its parts in any order, and finish it."""

from collections.abc import Sequence
from io import BytesIO
from uuid import UUID, uuid4

from django.conf import settings
from django.core.files import File
from django.db.models import QuerySet, Sum
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.limits import reached_hourly_limit
from accounts.models import User, lock_accounts
from accounts.wording import local_figures
from imaging.intake import parts
from imaging.models import Part, Study, Upload
from ml.readers.limits import MAX_FILES, MAX_UPLOAD_BYTES
from predictions.documents import saving as documents
from predictions.files import file_store
from predictions.jobs import lifecycle
from predictions.models import Queue, State

GB = 1024**3
UPLOADS_PER_HOUR = 30


class Declined(Exception):
    def __init__(self, message: str, status: int) -> None:
        super().__init__(message)
        self.status = status


def limits() -> dict[str, str | int]:
    """As the page and the refusals state them."""
    return {
        "gigabytes": local_figures(f"{MAX_UPLOAD_BYTES / GB:g}"),
        "files": local_figures(f"{MAX_FILES:,}"),
        "quota": local_figures(f"{settings.SCAN_QUOTA_GB:g}"),
        "hourly": UPLOADS_PER_HOUR,
    }


def too_many_files() -> str:
    return (
        _("That is more than %(files)s files. Choose only the files or the folder that you need.") % limits()
    )


def too_large() -> str:
    return (
        _("That is more than %(gigabytes)s GB. Choose only the files or the folder that you need.") % limits()
    )


def start(patient: User, sender: User, file_sizes: list[int], upload_id: UUID | None = None) -> Upload:
    """The whole size counts towards the patient's quota from now on. Started again under one id, it goes on."""
    size = sum(file_sizes)
    if len(file_sizes) > MAX_FILES:
        raise Declined(too_many_files(), 413)
    if size > MAX_UPLOAD_BYTES:
        raise Declined(too_large(), 413)
    if not size:
        raise Declined(
            _("That is empty. Choose a file, or the whole folder that the hospital gave you."), 400
        )
    with lock_accounts(patient.pk, sender.pk):  # or uploads that start together would each see room
        if upload_id and (begun := Upload.objects.filter(pk=upload_id).first()):
            return begun
        if reached_hourly_limit(sender.upload_starts, UPLOADS_PER_HOUR):
            message = _("You can start %(hourly)s uploads in an hour. Please try again later.")
            raise Declined(message % limits(), 429)
        if _bytes_held(patient) + size > settings.SCAN_QUOTA_GB * GB:
            message = _(
                "An account can hold %(quota)s GB of scans and documents, and this would go past that. "
                "Delete an older one from the history, then try again."
            )
            raise Declined(message % limits(), 413)
        sender.upload_starts.create()
        return Upload.objects.create(
            id=upload_id or uuid4(),
            patient=patient,
            sender=sender,
            entered_by_name="" if sender == patient else str(sender),
            file_sizes=file_sizes,
            size=size,
            queue=Queue.SCANS,
            state=State.RECEIVING,
        )


def _bytes_held(patient: User) -> int:
    held = (Upload.objects.filter(patient=patient), Study.objects.filter(record__patient=patient))
    return documents.bytes_held(patient) + sum(
        rows.aggregate(total=Sum("size", default=0))["total"] for rows in held
    )


def receive(upload: Upload, index: int, data: bytes) -> None:
    """A part may come twice, when the answer to the first was lost."""
    if len(data) != upload.part_size(index):
        raise Declined(_("A part of the upload had the wrong size. Please try again."), 400)
    with file_store.drafting():
        file = file_store.save("uploads", upload.pk, "part", BytesIO(data))
        with lock_accounts(upload.patient_id):
            if _receiving(upload).update(touched_at=timezone.now()):  # unless it has ended meanwhile
                Part.objects.get_or_create(upload=upload, index=index, defaults={"file": file})


def finish(upload: Upload) -> None:
    """Queue its job, once."""
    with lock_accounts(upload.patient_id):
        if _receiving(upload).exists() and upload.parts.count() != upload.part_count:
            raise Declined(_("Some of the upload did not arrive. Please try again."), 409)
        lifecycle.restart(upload, State.RECEIVING)


def send_whole(patient: User, sender: User, files: Sequence[File], upload_id: UUID) -> None:
    """Files that came in one request. Sent again under the same id, at once or later, they are one upload."""
    with lock_accounts(patient.pk):
        waiting = patient.imports.filter(pk=upload_id).exclude(state=State.DONE)
        if patient.records.filter(pk=upload_id).exists() or (
            waiting.exists() and patient.uploads.filter(pk=upload_id).exists()
        ):
            return
        patient.imports.filter(pk=upload_id).delete()  # it was undone, or its report was dismissed
        patient.uploads.filter(pk=upload_id, state=State.DONE).delete()  # its record has been deleted since
    upload = start(patient, sender, [file.size for file in files], upload_id)
    if upload.state == State.RECEIVING:
        for index, part in enumerate(parts.cut(files)):
            receive(upload, index, part)
        finish(upload)


def cancel(upload: Upload) -> None:
    with lock_accounts(upload.patient_id):
        _receiving(upload).delete()


def _receiving(upload: Upload) -> QuerySet[Upload]:
    return Upload.objects.filter(pk=upload.pk, state=State.RECEIVING)
