"""The only ways in which a view reaches a record."""

from uuid import UUID

from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from accounts.access import log_access, user_of
from accounts.models import Action
from predictions.models import Record


def record_for(request: HttpRequest, record_id: UUID, action: Action | None) -> Record:
    """A record of the user's own or of a patient who shares with them now, or 404.

    `action` goes into the patient's access log. Pass None only if the response shows nothing of the record.
    """
    user = user_of(request)
    records = Record.objects.visible_to(user)
    record = get_object_or_404(
        records.select_related("patient") if user.is_clinician else records, pk=record_id
    )
    if action:
        log_access(user, record.patient_id, action, record.pk)
    return record


def own_record(request: HttpRequest, record_id: UUID) -> Record:
    return get_object_or_404(Record.objects.filter(patient=user_of(request)), pk=record_id)
