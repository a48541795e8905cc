"""However a job's row is deleted (by its owner, with their account, or by an admin), nothing of it stays."""

from typing import Any

from django.db import transaction
from django.db.models.signals import post_delete

from accounts.erasure import empty_journal
from predictions.files import file_store, scratch
from predictions.models import Job, Queue
from predictions.models.job import job_models


def erase_leftovers(instance: Job, origin: object, **kwargs: Any) -> None:
    """The files that rows hold go with those rows. These are what a job is writing, or a killed one left."""
    if instance.queue == Queue.SCANS:
        file_store.settle(instance.pk)
        transaction.on_commit(scratch.tidy, robust=True)
    # Once, since each try can wait a second. An account's deletion and the workers' tidying do it themselves.
    if origin is instance:
        transaction.on_commit(empty_journal, robust=True)


def watch_deletions() -> None:
    for model in job_models():
        post_delete.connect(erase_leftovers, sender=model)
