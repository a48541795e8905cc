"""A busy site's data: real results of every kind, and then any number of copies. Set Django up first."""

import math
import random
from datetime import timedelta
from typing import Any, Self
from uuid import uuid4

from django.db import connection, transaction
from django.utils import timezone

from accounts.models import User
from benchmarks import copies
from benchmarks.originals import add_checks, add_originals, finish_jobs
from benchmarks.site import PASSWORD
from predictions.diary.result import NewReading
from predictions.diary.saving import add_reading
from predictions.models import Record, State, Verdict
from predictions.models.history import changing_history
from predictions.plan.facts import facts_of
from predictions.plan.stored import plan_of
from predictions.records.reviews import add_review

# Of every 5,000 entries in the long history: ten years of a strip a day and a check a week.
LONG_HISTORY = {
    "single_lead_ecg": 3650,
    "form": 520,
    "document": 300,
    "ecg": 200,
    "import": 80,
    "medicine": 50,
    "workup": 30,
    "echo": 20,
    "cine_mri": 15,
    "calcium_ct": 15,
}
ENTRIES_A_DIARY_MONTH = 42  # and 120 months of two readings a day
SHORT_HISTORY = {"form": 70, "single_lead_ecg": 10, "ecg": 8, "workup": 6, "cine_mri": 3, "echo": 3}
DAYS = 3650
DIFFERENT_PATIENTS = 100  # the others are copies of these
PATIENTS_A_CLINICIAN = 50
GIVEN_NAMES = ("Amara", "Émile", "Hana", "John", "Łucja", "Maria", "Noor", "Wei")


class Crowd:
    """`patient` has the longest history, and every patient shares with `clinician`."""

    def __init__(self, chance: random.Random) -> None:
        """Of a site that has been filled before."""
        self.chance = chance
        self.patient, self.clinician, self.admin = (
            User.objects.get(email=f"{name}@example.org") for name in ("patient", "doctor", "admin")
        )
        records = self.patient.records.filter(state=State.DONE, created_at__gte=self.patient.date_joined)
        beside = ("study", "document", "imported_values", "markings")
        self.originals = list(records.order_by("created_at").prefetch_related(*beside))
        self.latest = {record.kind: record for record in self.originals}

    @classmethod
    def start(cls, chance: random.Random, checks: int) -> Self:
        patient = User.objects.create_user("patient@example.org", PASSWORD, name="Pat Long")
        clinician = User.objects.create_user("doctor@example.org", name="Dr Busy", is_clinician=True)
        User.objects.create_superuser("admin@example.org")
        patient.shares.create(clinician=clinician)
        add_originals(patient, clinician, chance, checks)
        check = patient.records.filter(kind="form").latest("created_at")
        add_review(check, clinician, verdict=Verdict.AGREE, note="Come back in a year.")
        return cls(chance)

    def grow(self, *, patients: int, results: int, history: int, mix: dict[str, int] = LONG_HISTORY) -> None:
        """Until the site has at least that many. The long history's rows lie scattered among the others'."""
        if connection.vendor == "sqlite":
            _execute("PRAGMA cache_size=-1000000")  # the indexes then stay in memory
        with transaction.atomic():
            self._keep_diary(months=math.ceil(history / ENTRIES_A_DIARY_MONTH))
            own = sorted(self._draw(mix, history - self.patient.records.count()), key=lambda pair: -pair[1])
            people = patients - self.clinician.patient_shares.count()
            each, spare = divmod(results - Record.objects.count() - len(own), people)
            taken = {copies.handle_of(pk) for pk in User.objects.values_list("pk", flat=True)}
            handles = list({uuid4().hex[: copies.HANDLE_LENGTH] for _ in range(2 * people)} - taken)[:people]
            turns = min(people, DIFFERENT_PATIENTS)
            for turn in range(turns):
                share = own[len(own) * turn // turns : len(own) * (turn + 1) // turns]
                copies.copy_records(share, self.patient.pk, self.clinician, self.chance)
                facts_of(self.patient.pk)
                self._add_patients(handles[turn::turns], records=each + (turn < spare * turns / people))
            User.objects.bulk_create(
                _person(f"Dr {uuid4().hex[:8]}", is_clinician=True)
                for _ in range(people // PATIENTS_A_CLINICIAN)
            )
            self.add_reading()
        self.add_check()
        _rest()

    def add_check(self) -> None:
        """Only today's newest entry takes further steps."""
        add_checks(self.patient, self.chance, 1)
        finish_jobs()
        self.latest["form"] = self.patient.records.filter(kind="form").latest("created_at")
        plan_of(self.patient.pk)

    def add_reading(self) -> None:
        reading = NewReading(
            taken_at=timezone.now(), systolic_bp=self.chance.randint(120, 140), diastolic_bp=80
        )
        add_reading(self.patient, reading)

    def _draw(self, mix: dict[str, int], count: int) -> list[tuple[Record, int]]:
        """Originals, each with a number of days ago."""
        kinds = [record.kind for record in self.originals]
        weights = [mix.get(kind, 0) / kinds.count(kind) for kind in kinds]
        return [
            (each, self.chance.randint(1, DAYS))
            for each in self.chance.choices(self.originals, weights, k=count)
        ]

    def _keep_diary(self, months: int) -> None:
        day = timezone.localdate()
        for _ in range(months):
            if not self.patient.readings.filter(day__year=day.year, day__month=day.month).exists():
                copies.add_diary_month(self.patient, day, self.chance)
            day = day.replace(day=1) - timedelta(1)

    def _add_patients(self, handles: list[str], records: int) -> None:
        handle, *others = handles
        patient = _person(
            f"{self.chance.choice(GIVEN_NAMES)} Patient {handle}", id=copies.id_starting(handle)
        )
        patient.save()
        patient.shares.create(clinician=self.clinician)
        with changing_history(patient.pk):
            copies.copy_records(
                self._draw(SHORT_HISTORY, records), patient.pk, self.clinician, self.chance, handle
            )
        plan_of(patient.pk)
        if others:
            copies.copy_patients(patient.pk, others)


def _person(name: str, **fields: Any) -> User:
    return User(name=name, email=f"{name.split()[-1]}@example.org", **fields).derive_words()


def _rest() -> None:
    """What the database would have done by itself, had the rows come over years."""
    if not connection.in_atomic_block:
        _execute("VACUUM ANALYZE" if connection.vendor == "postgresql" else "PRAGMA wal_checkpoint(TRUNCATE)")
        connection.close()  # the next one has the site's own settings


def _execute(statement: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement)
