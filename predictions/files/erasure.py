"""However a record is deleted (by its patient, with their account, or by an admin), nothing of it stays."""

from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver

from predictions.files import file_store, scratch
from predictions.models import Job, Queue, Record, Spreadsheet


@receiver(post_delete, sender=Record)
@receiver(post_delete, sender=Spreadsheet)
def erase_leftovers(instance: Job, **kwargs: Any) -> None:
    """What its job is writing, or a killed attempt left. The files that rows hold go with those rows."""
    if instance.queue == Queue.SCANS:
        file_store.settle(instance.pk)
        transaction.on_commit(scratch.tidy, robust=True)
