"""The only ways in which a view reaches a record."""

from uuid import UUID

from django.db.models import Exists, OuterRef, Q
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
    visible = Q(patient=user)
    if user.is_clinician:
        visible |= Exists(user.patient_shares.filter(patient=OuterRef("patient")))
    record = get_object_or_404(Record, visible, pk=record_id)
    if action:
        log_access(user, record.patient_id, action, record.pk)
    return record


def own_record(request: HttpRequest, record_id: UUID) -> Record:
    return get_object_or_404(user_of(request).records, pk=record_id)
