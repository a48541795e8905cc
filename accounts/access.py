"""Who may reach a patient, and the log of those who did."""

from datetime import timedelta
from typing import cast
from uuid import UUID

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404
from django.utils import timezone

from accounts.models import AccessEntry, Action, User
from accounts.time_zones import show_dates_as_for

ONE_SITTING = timedelta(hours=1)


def user_of(request: HttpRequest) -> User:
    """Middleware has already turned anonymous visitors away."""
    return cast(User, request.user)


def clinician_of(request: HttpRequest) -> User:
    user = user_of(request)
    if not user.is_clinician:
        raise Http404
    return user


def patient_for(request: HttpRequest, patient_id: UUID | None) -> User:
    """The user themself when there is no id; otherwise a patient who shares with them now, or 404."""
    user = user_of(request)
    if patient_id is None:
        return user
    patient = get_object_or_404(User, pk=patient_id, shares__clinician=clinician_of(request))
    show_dates_as_for(patient)
    return patient


def log_access(
    actor: User, patient_id: UUID, action: Action, record_id: UUID | None = None, *, as_admin: bool = False
) -> None:
    if actor.pk != patient_id:
        AccessEntry.objects.create(
            patient_id=patient_id,
            actor=actor,
            actor_name=str(actor),
            as_admin=as_admin,
            action=action,
            record_id=record_id,
        )


def log_sitting(actor: User, patient_id: UUID, action: Action, record_id: UUID | None = None) -> None:
    """For what a page asks for by itself, so that the patient's log gets one line for it all."""
    if actor.pk != patient_id:
        recent = AccessEntry.objects.filter(patient=patient_id, at__gt=timezone.now() - ONE_SITTING)
        if not recent.filter(actor=actor, record_id=record_id, action=action).exists():
            log_access(actor, patient_id, action, record_id)
