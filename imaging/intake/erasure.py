"""Uploads and studies that are no longer needed. Their files follow their rows."""

from datetime import timedelta

from django.db.models import Q
from django.utils import timezone

from imaging.models import Study, Upload, UploadStart
from predictions.files import file_store
from predictions.models import Record, State

ABANDONED_AFTER = timedelta(hours=1)
FAILED_UPLOAD_KEPT = timedelta(days=3)  # so that an admin can put the fault right and retry the job


def settle(record: Record) -> None:
    """Once a job has ended: nothing stays of a refused scan, nor of any earlier attempt."""
    if record.state == State.REFUSED:
        Upload.objects.filter(record=record).delete()
        Study.objects.filter(record=record).delete()
    file_store.settle(record.pk)


def tidy() -> None:
    now = timezone.now()
    UploadStart.objects.filter(created_at__lt=now - timedelta(hours=1)).delete()
    Upload.objects.filter(
        Q(record=None, touched_at__lt=now - ABANDONED_AFTER)
        | Q(record__state=State.FAILED, record__finished_at__lt=now - FAILED_UPLOAD_KEPT)
    ).delete()
