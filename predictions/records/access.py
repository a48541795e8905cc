"""The only ways in which a view reaches a record."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest
from django.shortcuts import get_object_or_404

from accounts.access import log_access, user_of
from accounts.models import Action, User, lock_accounts
from accounts.time_zones import show_dates_as_for
from predictions.models import Record


def of_visible_patients(user: User) -> Q:
    """A condition on rows that have a patient: the user themself, or one who shares with them now."""
    own = Q(patient=user)
    shared = Q(Exists(user.patient_shares.filter(patient=OuterRef("patient"))))
    return own | shared if user.is_clinician else own


def record_for(request: HttpRequest, record_id: UUID, action: Action | None) -> Record:
    """A record of the user's own or of a patient who shares with them now, or 404.

    `action` goes into the patient's access log. Pass None only if the response shows nothing of the record.
    """
    user = user_of(request)
    record = get_object_or_404(Record, of_visible_patients(user), pk=record_id)
    if record.patient_id != user.pk:
        show_dates_as_for(record.patient)
    if action:
        log_access(user, record.patient_id, action, record.pk)
    return record


def own_record(request: HttpRequest, record_id: UUID) -> Record:
    return get_object_or_404(user_of(request).records, pk=record_id)


@contextmanager
def changing_record(record: Record) -> Iterator[None]:
    """A transaction in which the record is as stored now, and cannot be deleted. Raises if it has been."""
    with lock_accounts(record.patient_id):
        record.refresh_from_db()
        yield
