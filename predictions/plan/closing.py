"""Closing a step. The facts and the band stay, and a fact that is entered later can raise it again."""

from collections.abc import Collection, Iterator
from datetime import datetime

from django.utils import timezone

from accounts.access import log_access
from accounts.export import HeldFile, json_file
from accounts.models import Action, Share, User
from ml.plan.types import Topic
from predictions.models import ClosedStep
from predictions.models.history import changing_history
from predictions.plan.stored import plan_of


def close_steps(patient: User, by: User, topics: Collection[Topic], *, seen_at: datetime) -> None:
    """`seen_at` is when their page was drawn, so that nothing entered since is closed unseen."""
    name, closed_at = "" if by == patient else str(by), min(seen_at, timezone.now())
    is_urgent_on_own_word = by == patient and any(
        step.key in topics and not step.allowed_days for step in plan_of(patient.pk).steps
    )
    with changing_history(patient.pk):
        ClosedStep.objects.bulk_create(
            ClosedStep(patient=patient, topic=topic, clinician_name=name, closed_at=closed_at)
            for topic in topics
        )
        if is_urgent_on_own_word:
            patient.shares.update(urgent_step_closed_at=closed_at)
        if topics:
            log_access(by, patient.pk, Action.CLOSED_STEP)


def reopen_step(closed: ClosedStep, by: User) -> None:
    with changing_history(closed.patient_id):
        closed.delete()
        alerted = Share.objects.filter(patient=closed.patient_id, urgent_step_closed_at=closed.closed_at)
        alerted.update(urgent_step_closed_at=None)
        log_access(by, closed.patient_id, Action.REOPENED_STEP)


def closed_step_files(patient: User) -> Iterator[HeldFile]:
    if rows := list(
        patient.closed_steps.order_by("closed_at").values("topic", "clinician_name", "closed_at")
    ):
        yield json_file("closed-steps.json", rows)
