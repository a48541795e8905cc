"""The life of a job: sent, claimed, finished, and sent again if its message or worker was lost.

Every change of state is a conditional UPDATE, so whoever loses a race changes nothing.
"""

import logging
import time
from dataclasses import dataclass, field
from datetime import datetime, timedelta
from typing import Any

from celery import current_app
from django.db import close_old_connections, connection, transaction
from django.db.models import F, QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from accounts import redaction
from ml.model_folder import ModelUnavailable
from ml.refusal import Refusal
from ml.wording import packed
from predictions.database_outage import outlast_database_outage
from predictions.files import file_store
from predictions.jobs import tallies
from predictions.jobs.outages import is_outage
from predictions.jobs.registry import job_types
from predictions.models.job import SILENCE, Job, Queue, State, job_models

logger = logging.getLogger(__name__)

TASK = "run_job"
MAX_ATTEMPTS = 3
OUTAGE_PATIENCE = timedelta(days=1)  # until a job is this old, an outage costs it no attempt
RESEND_AFTER = timedelta(seconds=5)
RESEND_AT_MOST = 500
IDLE_AFTER = timedelta(seconds=0.5)
OUR_FAULT = gettext_noop("Something went wrong on our side, so there is no result. Please try again later.")


@dataclass
class Worker:
    """This process."""

    in_progress: list[Job] = field(default_factory=list)  # its heartbeat keeps their claims alive
    up_next: list[Job] = field(default_factory=list)
    last_busy_at: datetime = field(default_factory=lambda: timezone.now() - IDLE_AFTER)
    reached: datetime = field(default_factory=lambda: timezone.now() - OUTAGE_PATIENCE)  # in its queue

    def lost_before(self, now: datetime) -> datetime:
        """A queue is first in, first out, so a message is lost only if it is empty or has moved past it."""
        is_idle = not self.in_progress and now - self.last_busy_at >= IDLE_AFTER
        return now - RESEND_AFTER if is_idle else min(now - RESEND_AFTER, self.reached)


worker = Worker()


def enqueue(job: Job) -> None:
    """For a row that has just been saved as queued."""
    transaction.on_commit(lambda: _send(job))


def restart(job: Job, *states: State) -> bool:
    """Queue it with a fresh set of attempts, if it is still in one of these states."""
    with job_types[type(job)].ending(job):
        restarted = _rows(job, state__in=states).update(
            state=State.QUEUED,
            attempts=0,
            progress=0,
            message="",
            finished_at=None,
            touched_at=timezone.now(),
        )
        if restarted:
            job_types[type(job)].restarted(job)
            enqueue(job)
    return bool(restarted)


def retry(job: Job) -> bool:
    return restart(job, State.FAILED)


def run(model: type[Job], job_id: str) -> None:
    if job := _claim(model, job_id):
        worker.reached = max(worker.reached, job.created_at)
        _work_on(job)
    while worker.up_next:
        _work_on(worker.up_next.pop())


def follow_with(job: Job) -> None:
    """Save a new job as claimed by this worker, which runs it next. That spares a short job the broker."""
    claim_new(job)
    job.save(force_insert=True)
    worker.up_next.append(job)


def claim_new(job: Job) -> None:
    """For a job that is not saved yet, and that this worker will see to."""
    job.state, job.attempts, job.started_at = State.RUNNING, 1, timezone.now()


def complete(job: Job, product: object) -> bool:
    """End a job that this worker has claimed, if the claim still stands."""
    return _finish(job, job_types[type(job)].state_after(product), product, progress=1, error="")


def keep_claims_alive() -> None:
    for job in list(worker.in_progress):
        _change(job, touched_at=timezone.now())


def sweep(queue: str) -> None:
    now = timezone.now()
    for model in job_models():
        jobs = model.objects.filter(queue=queue)
        for job in jobs.filter(state=State.RUNNING, touched_at__lt=now - SILENCE):
            if _give_back(job, "The worker stopped while running this job."):
                report(job, (job.touched_at - job.started_at).total_seconds())
        lost = jobs.filter(state=State.QUEUED, touched_at__lt=worker.lost_before(now))
        sent = []
        for job in lost.order_by("created_at").only("queue")[:RESEND_AT_MOST]:
            if not _send(job):
                break
            sent.append(job.pk)
        if sent:
            jobs.filter(pk__in=sent, state=State.QUEUED).update(touched_at=now)


def report(job: Job, seconds: float) -> None:
    """An attempt has ended, for the logs and metrics."""
    kind = job_types[type(job)].name_of(job)
    outcome = "retried" if job.state == State.QUEUED else str(job.state)
    tallies.note(kind, outcome, seconds)
    facts = {"job": str(job.pk), "kind": kind, "outcome": outcome, "ms": round(1000 * seconds)}
    logger.info("job", extra={"facts": facts})


def _work_on(job: Job) -> None:
    started = time.perf_counter()
    worker.in_progress.append(job)
    try:
        with file_store.drafting():
            claim_stood = _attempt(job)
    finally:
        worker.last_busy_at = timezone.now()
        worker.in_progress.remove(job)
    if claim_stood:
        report(job, time.perf_counter() - started)


def _attempt(job: Job) -> bool:
    """Whether its claim still stood when it ended."""
    try:
        try:
            product = job_types[type(job)].compute(job)
        except Refusal as refusal:
            return _finish(job, State.REFUSED, message=packed(refusal.message))
        except ModelUnavailable as unavailable:
            return _finish(job, State.FAILED, message=packed(unavailable.message), error=str(unavailable))
        return complete(job, product)
    except Exception as error:
        logger.exception("Job %s failed on attempt %s.", job.pk, job.attempts)
        if not connection.in_atomic_block:
            close_old_connections()
        if is_outage(error) and timezone.now() - job.created_at < OUTAGE_PATIENCE:
            return _put_off(job, redaction.describe(error))
        return _give_back(job, redaction.describe(error))


def _put_off(job: Job, error: str) -> bool:
    """Hands back the job and its attempt. It is not sent at once: the sweeper's delay is the pause."""
    return outlast_database_outage(lambda: _requeue(job, error, attempts=job.attempts - 1))


def _send(job: Job) -> bool:
    try:
        current_app.send_task(TASK, (job._meta.label, str(job.pk)), queue=job.queue, ignore_result=True)
    except Exception as error:  # each transport has its own errors, and the row is safe whichever it was
        logger.warning(
            "The broker did not take job %s (%s); it will be sent again.", job.pk, type(error).__name__
        )
        return False
    return True


def _claim(model: type[Job], job_id: str) -> Job | None:
    now, row = timezone.now(), model._base_manager.filter(pk=job_id)
    claimed = row.filter(state=State.QUEUED).update(
        state=State.RUNNING, attempts=F("attempts") + 1, progress=0, started_at=now, touched_at=now
    )
    return row.filter(started_at=now).first() if claimed else None


def _rows(job: Job, **conditions: Any) -> QuerySet[Job]:
    return type(job)._base_manager.filter(pk=job.pk, **conditions)


def _change(job: Job, **fields: Any) -> bool:
    """For as long as this attempt's claim stands."""
    return bool(_rows(job, state=State.RUNNING, started_at=job.started_at).update(**fields))


def _finish(job: Job, state: State, product: object = None, **fields: Any) -> bool:
    job_type = job_types[type(job)]
    fields |= {"state": state, "finished_at": timezone.now()}
    with job_type.ending(job):
        if not _change(job, **fields):
            return False
        vars(job).update(fields)
        if product is not None:
            job_type.store(job, product)
        job_type.ended(job)
        if job.queue == Queue.SCANS:  # an earlier attempt may have been killed while it wrote
            file_store.settle(job.pk)
    return True


def _give_back(job: Job, error: str) -> bool:
    if job.attempts >= MAX_ATTEMPTS:
        return _finish(job, State.FAILED, message=OUR_FAULT, error=error)
    if requeued := _requeue(job, error):
        _send(job)
    return requeued


def _requeue(job: Job, error: str, **fields: Any) -> bool:
    job.state = State.QUEUED
    return _change(job, state=State.QUEUED, error=error, touched_at=timezone.now(), **fields)
