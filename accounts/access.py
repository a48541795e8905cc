"""Who may reach a patient, and the log of those who did."""

from typing import cast
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404, HttpRequest

from accounts import prepared
from accounts.models import AccessEntry, Action, User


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
    if patient := _sharing(clinician_of(request).pk, patient_id):
        return patient
    raise Http404


@prepared.first_of
def _sharing(clinician_id: UUID, patient_id: UUID) -> QuerySet[User]:
    return User.objects.filter(pk=patient_id, shares__clinician=clinician_id)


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
