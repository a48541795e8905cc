"""The table of facts: deriving a record's, and reading a patient's."""

from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from functools import cache
from uuid import UUID

from django.db.models import Q, QuerySet, TextField
from django.db.models.functions import Cast
from django.utils import timezone

from accounts.models import User, lock_accounts
from accounts.time_zones import in_zone_of
from ml.plan import facts as library
from ml.plan.facts import BLOOD_PRESSURE, HOME_READING, BloodPressure, Standing, Value
from ml.plan.home_average import MOST_READINGS
from predictions.models import Fact, Record
from predictions.records.kinds import Statement, kind_of, prefetched
from predictions.records.verdicts import DIAGNOSES, verdicts_of

MEASURED_DAILY = (HOME_READING, "weight_kg")  # years of these would only slow the plan


def facts_of(patient_id: UUID) -> QuerySet[Fact]:
    """Up to date, disputed ones included."""
    stale = Record._base_manager.filter(patient=patient_id, facts_are_stale=True)
    if stale.exists():
        with lock_accounts(patient_id), in_zone_of(User.objects.get(pk=patient_id)):
            records = prefetched(stale.order_by("created_at").prefetch_related("reviews"))
            Fact.objects.filter(record__in=stale).delete()
            Fact.objects.bulk_create(fact for record in records for fact in _stated_by(record))
            stale.update(facts_are_stale=False)
    return Fact.objects.filter(patient=patient_id)


def facts_of_record(record: Record) -> QuerySet[Fact]:
    facts_of(record.patient_id)
    return Fact.objects.filter(
        record=record
    )  # with the patient too, a database may search their whole history


def value_of(name: str, number: float | None, diastolic: float | None, choice: str) -> Value:
    if name in (BLOOD_PRESSURE, HOME_READING) and (number, diastolic) != (None, None):
        return BloodPressure(number, diastolic)
    return choice or number


def as_text(column: str) -> Cast:
    """Django takes several times as long to read a time or an id as it does to read all the rest of a fact."""
    return Cast(column, TextField())


def moment_from(text: str) -> datetime:
    """Either database gives UTC, but only PostgreSQL says so."""
    return datetime.fromisoformat(text if text.endswith("+00") else f"{text}+00")


def for_the_plan(facts: QuerySet[Fact]) -> list[library.Fact]:
    """Ids and times repeat, so they come as text and each is parsed once. That is most of the plan's time."""
    zone = timezone.get_current_timezone()

    @cache
    def local(text: str) -> datetime:
        return moment_from(text).astimezone(zone)

    record_id, standing_named = cache(_with_hyphens), cache(Standing)
    texts = map(as_text, ("at", "entered_at", "record"))
    counting = ~Q(name__in=MEASURED_DAILY)
    for name in MEASURED_DAILY:
        counting |= Q(pk__in=facts.filter(name=name).order_by("-at", "-entered_at")[:MOST_READINGS])
    rows = facts.filter(counting).values_list("name", "number", "diastolic", "choice", "standing", *texts)
    return [
        library.Fact(
            name,
            value_of(name, number, diastolic, choice),
            local(at),
            local(entered_at),
            record_id(record),
            standing_named(standing),
        )
        for name, number, diastolic, choice, standing, at, entered_at, record in rows
    ]


def _with_hyphens(uuid: str) -> str:
    """As `str(UUID(uuid))`, but quicker. SQLite stores it without them."""
    return uuid if "-" in uuid else f"{uuid[:8]}-{uuid[8:12]}-{uuid[12:16]}-{uuid[16:20]}-{uuid[20:]}"


def _stated_by(record: Record) -> Iterator[Fact]:
    if record.corrected_by_id:
        return
    for statement in _after_review(record):
        value = statement.value
        number, diastolic = value if isinstance(value, BloodPressure) else (value, None)
        yield Fact(
            patient_id=record.patient_id,
            record=record,
            name=statement.name,
            number=None if isinstance(number, str) else number,
            diastolic=diastolic,
            choice=number if isinstance(number, str) else "",
            at=statement.at or record.occurred_at,
            entered_at=statement.entered_at or record.created_at,
            standing=statement.standing,
            unit=statement.unit,
            method=statement.method,
            is_repeated=statement.is_repeated,
        )


def _after_review(record: Record) -> Iterator[Statement]:
    """A verdict is on the result, so it never sets aside what the person reported."""
    kind, verdicts = kind_of(record), verdicts_of(record)
    for statement in kind.facts(record):
        if statement.standing == Standing.REPORTED:
            yield statement
        elif verdicts.sets_aside(statement.name, kind.correctable):
            yield replace(statement, standing=Standing.DISPUTED)
        else:
            yield replace(statement, standing=Standing.CONFIRMED) if verdicts.agreements else statement
    for review, name, value in verdicts.right_values():
        at = review.created_at if name in DIAGNOSES else None
        yield Statement(name, value, Standing.CONFIRMED, at=at, entered_at=review.created_at)
