"""Adding to a history."""

import json
import uuid
from typing import Any

from django.db import IntegrityError, transaction
from django.utils.translation import gettext as _

from accounts.access import log_access
from accounts.emails import notify
from accounts.limits import reached_hourly_limit
from accounts.models import Action, User
from predictions.jobs import lifecycle
from predictions.models import Record
from predictions.records import kinds

ENTRIES_AN_HOUR = 5000


class TooManyEntries(Exception):
    pass


def add_record(patient: User, entered_by: User, kind: str, **fields: Any) -> Record:
    """Save a record and queue its job. One entered on a patient's behalf says so, and is logged."""
    with transaction.atomic(savepoint=False):
        record = Record.objects.create(
            patient=patient,
            entered_by_name="" if entered_by == patient else str(entered_by),
            kind=kind,
            queue=kinds.registered[kind].queue,
            **fields,
        )
        log_access(entered_by, patient.pk, Action.ADDED, record.pk)
        lifecycle.enqueue(record)
        if entered_by != patient:
            transaction.on_commit(lambda: notify(patient.email, _("Something new is ready for you")))
    return record


def add_once(
    patient: User,
    entered_by: User,
    kind: str,
    *,
    token: uuid.UUID | None,
    content: list[Any],
    is_correction: bool = False,
    **fields: Any,
) -> uuid.UUID:
    """Add what a form sent. The same content under the same token is one record, unless since corrected."""
    if reached_hourly_limit(patient.records, ENTRIES_AN_HOUR):
        raise TooManyEntries

    def save(record_id: uuid.UUID) -> uuid.UUID:
        with transaction.atomic():
            record = add_record(patient, entered_by, kind, id=record_id, **fields)
            if is_correction:
                # Found by time, so that every earlier version points to this one, even one made in another tab.
                versions = patient.records.filter(kind=kind, occurred_at=record.occurred_at)
                versions.exclude(pk=record_id).update(corrected_by=record_id)
        return record_id

    same_when_resent = uuid.uuid5(token or uuid.uuid4(), json.dumps([str(patient.pk), *content]))
    try:
        return save(same_when_resent)
    except IntegrityError:
        if not (saved := Record.objects.filter(pk=same_when_resent).only("corrected_by").first()):
            raise
        return save(uuid.uuid4()) if saved.corrected_by_id else saved.pk
