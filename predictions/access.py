"""The only ways in which a view reaches a record."""

from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404, HttpRequest

from accounts import prepared
from accounts.access import log_access, user_of
from accounts.models import Action
from predictions.models import Record


def record_for(request: HttpRequest, record_id: UUID, action: Action | None) -> Record:
    """A record of the user's own or of a patient who shares with them now, or 404.

    `action` goes into the patient's access log. Pass None only if the response shows nothing of the record.
    """
    user = user_of(request)
    record = (user.is_clinician and _shared(user.pk, record_id)) or own_record(request, record_id)
    if action:
        log_access(user, record.patient_id, action, record.pk)
    return record


def own_record(request: HttpRequest, record_id: UUID) -> Record:
    if record := _owned(user_of(request).pk, record_id):
        return record
    raise Http404


@prepared.first_of
def _owned(patient_id: UUID, record_id: UUID) -> QuerySet[Record]:
    return Record.objects.filter(patient=patient_id, pk=record_id)


@prepared.first_of
def _shared(clinician_id: UUID, record_id: UUID) -> QuerySet[Record]:
    return Record.objects.filter(patient__shares__clinician=clinician_id, pk=record_id)
