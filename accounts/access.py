"""Who may reach a patient, and the log of those who did."""

from typing import cast
from uuid import UUID

from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from accounts.models import AccessEntry, Action, User
from accounts.time_zones import show_dates_as_for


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
