"""What correcting and withdrawing share: who may, what else must change, and the trace that the patient sees."""

from collections.abc import Callable, Iterable, Iterator
from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import HttpRequest
from django.shortcuts import get_object_or_404
from django.urls import reverse

from accounts.access import log_access, user_of
from accounts.export import HeldFile, json_file
from accounts.models import Action, User
from predictions.models import Amendment, Change, Record
from predictions.records.access import of_visible_patients

LOGGED_AS = {Change.CORRECTED: Action.CORRECTED, Change.WITHDRAWN: Action.WITHDREW}

# Each is given a record that has stopped counting. It replaces any that reused its values, and returns those.
revisers: list[Callable[[Record], Iterable[Record]]] = []


def entered_by(clinician: User) -> QuerySet[Record]:
    """For the patients who share with them now."""
    return clinician.entered_records.filter(of_visible_patients(clinician))


def record_to_correct(request: HttpRequest, record_id: UUID) -> Record:
    """One of the user's own, or one that they entered and nobody else has corrected since. Otherwise 404."""
    user = user_of(request)
    still_theirs = entered_by(user).filter(Q(corrected_by=None) | Q(corrected_by__entered_by=user))
    record = get_object_or_404(user.records.all() | still_theirs, pk=record_id)
    if request.method == "GET":
        log_access(user, record.patient_id, Action.OPENED_RESULT, record.pk)
    return record


def was_amended_since(opened: Record, user: User) -> bool:
    """Whether a clinician other than the user has replaced this version, or a later one."""
    patient = opened.patient
    versions = patient.records.filter(
        kind=opened.kind, occurred_at=opened.occurred_at, created_at__gte=opened.created_at
    )
    return patient.amendments.filter(record_id__in=versions).exclude(clinician_name=str(user)).exists()


def follow_up(record: Record, by: User, change: Change) -> list[Record]:
    """Call it with the patient locked, once the record has been replaced or removed. Returns those revised."""
    revised = [later for revise in revisers for later in revise(record)]
    if by.pk != record.patient_id:
        for later in revised:
            note(_about(later), by, Change.REVISED)
        note(_about(record), by, change)
    return revised


def note(amendment: Amendment, clinician: User, change: Change) -> None:
    amendment.clinician_name, amendment.change = str(clinician), change
    amendment.save()
    if change in LOGGED_AS:
        log_access(clinician, amendment.patient_id, LOGGED_AS[change], amendment.record_id)


def page_in_place_of_record(request: HttpRequest, record_id: UUID) -> str | None:
    """An old link, such as one in the access log, leads to the list that says what became of its entry."""
    user = user_of(request)
    amendment = Amendment.objects.filter(of_visible_patients(user), record_id=record_id).first()
    if amendment is None:
        return None
    is_own = amendment.patient_id == user.pk
    return (reverse("history") if is_own else reverse("patient", args=[amendment.patient_id])) + "#amendments"


def amendment_files(patient: User) -> Iterator[HeldFile]:
    if rows := list(
        patient.amendments.values("record_id", "kind", "entered_at", "change", "clinician_name", "at")
    ):
        yield json_file("amendments.json", rows)


def _about(record: Record) -> Amendment:
    return Amendment(
        patient_id=record.patient_id, record_id=record.pk, kind=record.kind, entered_at=record.created_at
    )
