import uuid
from datetime import datetime, timedelta
from typing import Any

from django.apps import apps
from django.db import models
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

# A worker that has been silent for this long counts as dead, and so does its claim on a job.
SILENCE = timedelta(seconds=12)
TIME_LIMIT = timedelta(minutes=15)


class Queue(models.TextChoices):
    FORMS = "forms"
    SCANS = "scans"


class State(models.TextChoices):
    RECEIVING = "receiving", _("Arriving")  # its input is still being sent
    QUEUED = "queued", _("Waiting")
    RUNNING = "running", _("Working")
    UNCONFIRMED = "unconfirmed", _("Needs confirming")  # it goes on once the patient has answered
    DONE = "done", _("Done")
    REFUSED = "refused", _("No result")
    FAILED = "failed", _("Failed")


PENDING = (State.QUEUED, State.RUNNING)
ENDED = (State.DONE, State.REFUSED, State.FAILED)


class Job(models.Model):
    """A row that is also the record of its own computation. `jobs.lifecycle` moves it between states."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    queue = models.CharField(
        max_length=10, choices=Queue, blank=True, help_text="Empty if it needs no worker."
    )
    state = models.CharField(max_length=12, choices=State, default=State.QUEUED)
    attempts = models.PositiveSmallIntegerField(default=0)
    progress = models.FloatField(default=0)
    message = models.TextField(blank=True, help_text="Why there is no result, for the user.")
    error = models.TextField(blank=True, help_text="Where the last attempt failed, for the admin.")
    created_at = models.DateTimeField(default=timezone.now)
    touched_at = models.DateTimeField(default=timezone.now, help_text="Last sent, or last seen running.")
    started_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    objects: Any

    class Meta:
        abstract = True
        indexes = [models.Index(fields=["state", "queue", "created_at"], name="%(class)s_sweep")]

    @property
    def is_pending(self) -> bool:
        return self.state in PENDING

    @property
    def last_error(self) -> str:
        return self.error.rpartition("\n")[2]

    def report_progress(self, fraction: float) -> None:
        if fraction - self.progress >= 0.1:  # each report is a write
            self.progress = fraction
            type(self)._base_manager.filter(pk=self.pk, state=State.RUNNING).update(progress=fraction)


def job_models() -> list[type[Job]]:
    return [model for model in apps.get_models() if issubclass(model, Job)]


class Heartbeat(models.Model):
    queue = models.CharField(primary_key=True, max_length=10, choices=Queue)
    at = models.DateTimeField()

    def __str__(self) -> str:
        return self.queue

    @classmethod
    def live_queues(cls, since: datetime | None = None) -> set[str]:
        beats = cls.objects.filter(at__gt=since or timezone.now() - SILENCE)
        return set(beats.values_list("queue", flat=True))


class FailedJob(models.Model):
    """No table: each kind of job has its own. This gives their failures a place and a permission in the admin."""

    class Meta:
        managed = False
        default_permissions = ("view",)

    def __str__(self) -> str:
        return "Failed job"
