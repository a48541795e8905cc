"""Adding to a history."""

import json
import uuid
from collections.abc import Sequence
from datetime import datetime
from typing import Any

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.emails import SOMETHING_NEW, notify
from accounts.limits import reached_hourly_limit
from accounts.models import AccessEntry, Action, User, lock_accounts
from ml.stored import as_json
from predictions.jobs import lifecycle
from predictions.models import Change, Record, State
from predictions.records import amending
from predictions.records.kinds import ComputedKind, Inputs, Kind, Outcome
from predictions.records.verdicts import carry_over

ENTRIES_AN_HOUR = 5000


class TooManyEntries(Exception):
    pass


class StaleCorrection(Exception):
    """Its form still holds what a clinician has since put right. The text is for the user."""


def new_record(
    patient: User,
    kind: Kind[Inputs],
    inputs: Inputs,
    *,
    occurred_at: datetime | None = None,
    outcome: Outcome[Any] | None = None,
) -> Record:
    """Not saved yet. `outcome` is the part of its result that needs no worker."""
    record = Record(
        patient=patient,
        kind=kind.name,
        inputs=as_json(inputs, kind.inputs_type),
        occurred_at=occurred_at or timezone.now(),
        state=State.DONE,
    )
    if isinstance(kind, ComputedKind):
        record.queue, record.state = kind.queue, State.QUEUED
        if outcome:
            record.result, record.band = as_json(outcome.result, kind.result_type), outcome.band
    return record


def add_record(record: Record, entered_by: User) -> Record:
    """Save a new record, and queue its job if it has one."""
    record.entered_by_name = "" if entered_by.pk == record.patient_id else str(entered_by)
    add_together([record], entered_by.pk)
    return record


def add_together(records: Sequence[Record], entered_by_id: uuid.UUID | None) -> None:
    """One patient's. Those that someone else entered are logged, and the patient is told once."""
    on_behalf = [record for record in records if record.entered_by_name]
    with transaction.atomic(savepoint=False):
        for record in records:
            record.entered_by_id = entered_by_id if record.entered_by_name else None
            record.save(force_insert=True)
            if record.state == State.QUEUED:
                lifecycle.enqueue(record)
        for record in on_behalf:
            AccessEntry.objects.create(
                patient_id=record.patient_id,
                actor_id=entered_by_id,
                actor_name=record.entered_by_name,
                action=Action.ADDED,
                record_id=record.pk,
            )
        if on_behalf:
            transaction.on_commit(lambda: notify(records[0].patient.email, SOMETHING_NEW))


def add_once(
    record: Record,
    entered_by: User,
    *,
    token: uuid.UUID | None,
    content: list[Any],
    correcting: Record | None = None,
) -> uuid.UUID:
    """Add what a form sent. The same content under the same token is one record, unless since corrected."""
    history = record.patient.records
    if reached_hourly_limit(history, ENTRIES_AN_HOUR):
        raise TooManyEntries
    same_when_resent = uuid.uuid5(token or uuid.uuid4(), json.dumps([str(record.patient_id), *content]))
    with lock_accounts(record.patient_id):
        saved = history.filter(pk=same_when_resent).only("patient", "corrected_by").first()
        if saved and not saved.corrected_by_id:
            return saved.pk
        if correcting and amending.was_amended_since(correcting, entered_by):
            raise StaleCorrection(
                _(
                    "A clinician corrected this entry after you opened it, so nothing has been saved. "
                    "Open it again from the history, and make your change there."
                )
            )
        record.pk = uuid.uuid4() if saved else same_when_resent
        add_record(record, entered_by)
        if correcting and (replaced := replace_earlier_versions(record)):
            amending.follow_up(replaced, entered_by, Change.CORRECTED)
    return record.pk


def replace_earlier_versions(record: Record) -> Record | None:
    """Returns the one that counted until now."""
    # Found by time, so that every earlier version points to this one, even one made in another tab.
    versions = record.patient.records.filter(kind=record.kind, occurred_at=record.occurred_at).exclude(
        pk=record.pk
    )
    replaced = versions.filter(corrected_by=None).first()
    if replaced:
        carry_over(replaced, record)
    versions.update(corrected_by=record.pk)
    return replaced
