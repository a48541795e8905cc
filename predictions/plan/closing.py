"""Closing a step. The facts and the band stay, and a fact that is entered later can raise it again."""

from collections.abc import Iterable, Iterator
from datetime import datetime

from django.utils import timezone

from accounts.export import HeldFile, json_file
from accounts.models import User
from ml.plan.types import Topic
from predictions.models import ClosedStep
from predictions.models.history import changing_history


def close_steps(patient: User, by: User, topics: Iterable[Topic], *, seen_at: datetime) -> None:
    """`seen_at` is when their page was drawn, so that nothing entered since is closed unseen."""
    name, closed_at = "" if by == patient else str(by), min(seen_at, timezone.now())
    with changing_history(patient.pk):
        ClosedStep.objects.bulk_create(
            ClosedStep(patient=patient, topic=topic, clinician_name=name, closed_at=closed_at)
            for topic in topics
        )


def reopen_step(closed: ClosedStep) -> None:
    with changing_history(closed.patient_id):
        closed.delete()


def closed_step_files(patient: User) -> Iterator[HeldFile]:
    if rows := list(
        patient.closed_steps.order_by("closed_at").values("topic", "clinician_name", "closed_at")
    ):
        yield json_file("closed-steps.json", rows)
