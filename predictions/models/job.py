import uuid
from contextlib import AbstractContextManager, nullcontext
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
    QUEUED = "queued", _("Waiting")
    RUNNING = "running", _("Working")
    DONE = "done", _("Done")
    REFUSED = "refused", _("No result")
    FAILED = "failed", _("Failed")


PENDING = (State.QUEUED, State.RUNNING)


class Job(models.Model):
    """A row that is also the record of its own computation. `predictions.jobs` moves it between states."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    queue = models.CharField(max_length=10, choices=Queue)
    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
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
    def sort(self) -> str:
        """Its name in logs and metrics."""
        return str(self._meta.model_name)

    def compute(self) -> dict[str, Any]:
        """The fields to write when done. Runs outside any transaction, and may run more than once."""
        raise NotImplementedError

    def changing(self) -> AbstractContextManager[Any]:
        """The transaction in which it ends, for a job whose `ended` writes."""
        return nullcontext()

    def ended(self) -> None:
        """Called within `changing`, once the final state is saved."""

    def discard(self) -> None:
        """Called when the row was deleted while `compute` ran."""

    @classmethod
    def tidy(cls) -> None:
        """Remove what has expired or been left behind. Workers call it every minute."""

    def report_progress(self, fraction: float) -> None:
        if fraction - self.progress >= 0.1:  # each report is a write
            self.progress = fraction
            type(self).objects.filter(pk=self.pk, state=State.RUNNING).update(progress=fraction)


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
