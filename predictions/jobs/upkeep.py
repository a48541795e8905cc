"""What every worker does beside its jobs: say that it is alive, sweep its queues, and tidy."""

import gc
import logging
import os
import threading
import time
from collections.abc import Callable
from typing import Any

from celery.signals import task_postrun
from django.contrib.sessions.backends.db import SessionStore
from django.db import close_old_connections, connection
from django.db.backends.signals import connection_created
from django.utils import timezone

from accounts.erasure import empty_journal
from accounts.invitations import sending as invitations
from accounts.submissions import models as submissions
from ml import memory
from predictions.files import file_store, scratch
from predictions.jobs import lifecycle, tallies
from predictions.jobs.registry import job_types
from predictions.models import Heartbeat, Queue
from predictions.models.job import TIME_LIMIT

logger = logging.getLogger(__name__)

BEAT_SECONDS = 2
TIDY_SECONDS = 60

# Other work that can wait. Apps add theirs at start-up, and a worker for scans does each once a minute.
chores: list[Callable[[], None]] = [invitations.email_the_rest]


def start(queues: list[str]) -> None:
    if queues == [Queue.FORMS]:
        connection_created.connect(_skip_waiting_for_the_disk)
        connection.close()
    if Queue.SCANS in queues:
        memory.share_one_heap()
        # Only once a job has ended does nothing hold its pixels.
        task_postrun.connect(lambda **_: memory.give_back(), weak=False)
    for job_type in job_types.values():
        job_type.warm_up(queues)
    gc.freeze()
    memory.give_back()
    _repeat(lambda: _beat(queues), BEAT_SECONDS)
    # Apart, so that a slow file store cannot silence the heartbeat.
    _repeat(tidy, TIDY_SECONDS, first_after=BEAT_SECONDS)
    for chore in chores if Queue.SCANS in queues else ():
        _repeat(chore, TIDY_SECONDS, first_after=BEAT_SECONDS)


def _skip_waiting_for_the_disk(connection: Any, **kwargs: Any) -> None:
    """A power cut may then undo this worker's last results. The answers are safe, so they are scored again."""
    statement = {"sqlite": "PRAGMA synchronous=NORMAL", "postgresql": "SET synchronous_commit = off"}
    connection.cursor().execute(statement[connection.vendor])


def _repeat(chore: Callable[[], None], every: float, first_after: float = 0) -> None:
    def for_ever() -> None:
        time.sleep(first_after)
        while True:
            try:
                close_old_connections()
                chore()
            except Exception:
                logger.exception("The worker's upkeep failed, and will try again.")
            time.sleep(every)

    threading.Thread(target=for_ever, daemon=True).start()


def _beat(queues: list[str]) -> None:
    _exit_if_stuck()
    lifecycle.keep_claims_alive()
    beats = [Heartbeat(queue=queue, at=timezone.now()) for queue in queues]
    Heartbeat.objects.bulk_create(beats, update_conflicts=True, update_fields=["at"], unique_fields=["queue"])
    for queue in queues:
        lifecycle.sweep(queue)
    tallies.save()


def tidy() -> None:
    SessionStore.clear_expired()
    submissions.delete_expired()
    invitations.delete_expired()
    for job_type in job_types.values():
        job_type.tidy()
    scratch.tidy()
    file_store.tidy()
    empty_journal()  # a deletion gives up on it while a long read goes on


def _exit_if_stuck() -> None:
    """Native code cannot be interrupted, so the process goes; its supervisor starts another."""
    for job in list(lifecycle.worker.in_progress):
        if job.started_at and timezone.now() - job.started_at > TIME_LIMIT:
            logger.error("Job %s ran past the time limit.", job.pk)
            os._exit(1)
