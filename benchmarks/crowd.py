"""A busy site's data: real results of every kind, and then any number of copies. Set Django up first."""

import random
import uuid
from collections.abc import Iterable
from datetime import timedelta
from importlib import import_module
from typing import Any
from uuid import uuid4

from django.core.files.base import ContentFile
from django.db import connection, transaction
from django.utils import timezone

from accounts.models import AccessEntry, Action, Share, User
from benchmarks.people import WORKUP, invent
from benchmarks.site import PASSWORD
from benchmarks.timing import wait_for
from imaging.ct.forms import MarkingForm
from imaging.intake import uploads
from imaging.models import Study, Upload
from predictions.check.form import HealthForm
from predictions.check.saving import save_check
from predictions.jobs import lifecycle
from predictions.models import Job, Record, Review, SecondOpinions, SeenVersion, State, Verdict
from predictions.models.job import PENDING
from predictions.plan import stored
from predictions.records.adding import add_record, new_record
from predictions.records.reviews import add_review
from predictions.workup.form import WorkupForm
from predictions.workup.kind import Workup

SHARES_OF_KINDS = {"form": 80, "ecg": 8, "workup": 6, "cine_mri": 3, "calcium_ct": 3}
REVIEWED_SHARE = 0.9
PATIENTS_A_CLINICIAN = 50
GIVEN_NAMES = ("Amara", "Émile", "Hana", "John", "Łucja", "Maria", "Noor", "Wei")


class Crowd:
    """`patient` has the longest history, and every patient shares with `clinician`."""

    def __init__(self, chance: random.Random, checks: int) -> None:
        self.chance = chance
        self.patient = User.objects.create_user("patient@example.org", PASSWORD, name="Pat Long")
        self.clinician = User.objects.create_user("doctor@example.org", name="Dr Busy", is_clinician=True)
        self.admin = User.objects.create_superuser("admin@example.org")
        self.patient.shares.create(clinician=self.clinician)
        for scan in _scans():
            uploads.send_whole(self.patient, self.patient, [ContentFile(scan)], uuid4())
        _work(Upload)
        workup = WorkupForm({name: str(value) for name, value in WORKUP.items()})
        workup.full_clean()
        add_record(new_record(self.patient, Workup(), workup.inputs()), self.clinician)
        for _ in range(checks):
            answers = {name: str(value) for name, value in invent(chance).items()}
            form = HealthForm(answers, earlier=None)
            form.full_clean()
            save_check(form, self.patient, self.patient, timezone.now())
        _work(Record)
        _work(SecondOpinions)
        self.real = list(self.patient.records.filter(state=State.DONE).order_by("created_at"))
        self.latest = {record.kind: record for record in self.real}
        marking = MarkingForm(self.latest["calcium_ct"], {"marks": "{}", "arteries": "on"})
        marking.full_clean()
        marking.save(self.clinician)
        add_review(self.latest["form"], self.clinician, verdict=Verdict.AGREE, note="Come back in a year.")
        _execute("CREATE TEMPORARY TABLE originals AS SELECT * FROM predictions_record")

    def grow(self, *, patients: int, results: int, history: int) -> None:
        """Until the site has that many, with an entry in the access log for each result."""
        with transaction.atomic():
            self._add_people(patients)
            others = list(self.clinician.patient_shares.exclude(patient=self.patient).values_list("patient"))
            own = [self.patient.pk] * (history - self.patient.records.count())
            rest = self.chance.choices(others, k=results - Record.objects.count() - len(own))
            owners = own + [pk for (pk,) in rest]
            self.chance.shuffle(owners)
            for start in range(0, len(owners), 10_000):
                self._add_results(owners[start : start + 10_000])
        _rest()
        with transaction.atomic():
            stored.derive_all()
        _rest()

    def _add_people(self, patients: int) -> None:
        numbers = range(self.clinician.patient_shares.count(), patients)
        added = User.objects.bulk_create(
            _person(f"{self.chance.choice(GIVEN_NAMES)} Patient {number}", f"{number}@example.org")
            for number in numbers
        )
        Share.objects.bulk_create(
            Share(patient=each, clinician=self.clinician, patient_words=each.words) for each in added
        )
        User.objects.bulk_create(
            _person(f"Dr {number}", f"doctor{number}@example.org", is_clinician=True)
            for number in numbers[::PATIENTS_A_CLINICIAN]
        )

    def _add_results(self, owners: list[uuid.UUID]) -> None:
        kinds = [record.kind for record in self.real]
        weights = [SHARES_OF_KINDS[kind] / kinds.count(kind) for kind in kinds]
        originals, now = self.chance.choices(self.real, weights, k=len(owners)), timezone.now()
        copies: list[dict[str, Any]] = [
            {
                "id": uuid.uuid4(),
                "patient": owner,
                "facts_are_stale": True,
                **dict.fromkeys(("occurred_at", "created_at"), now - timedelta(self.chance.uniform(1, 3000))),
            }
            for owner in owners
        ]
        _copy(zip(originals, copies, strict=True))
        Study.objects.bulk_create(
            Study(record_id=copy["id"], size=1)
            for original, copy in zip(originals, copies, strict=True)
            if original.queue == "scans"
        )
        by, name = self.clinician, str(self.clinician)
        reviewed = [
            {"record_id": copy["id"], "version": original.version, "clinician": by}
            for original, copy in zip(originals, copies, strict=True)
            if self.chance.random() < REVIEWED_SHARE
        ]
        Review.objects.bulk_create(
            Review(**each, clinician_name=name, verdict=Verdict.AGREE) for each in reviewed
        )
        SeenVersion.objects.bulk_create(SeenVersion(**each) for each in reviewed)
        AccessEntry.objects.bulk_create(
            AccessEntry(
                patient_id=copy["patient"],
                actor=by,
                actor_name=name,
                action=Action.OPENED_RESULT,
                record_id=copy["id"],
                at=copy["created_at"],
            )
            for copy in copies
        )


def _person(name: str, email: str, **fields: Any) -> User:
    return User(name=name, email=email, **fields).derive_words()


def _rest() -> None:
    """What the database would have done by itself, had the rows come over years."""
    if not connection.in_atomic_block:
        _execute("VACUUM ANALYZE" if connection.vendor == "postgresql" else "PRAGMA wal_checkpoint(TRUNCATE)")


def _execute(statement: str) -> None:
    with connection.cursor() as cursor:
        cursor.execute(statement)


def _scans() -> list[bytes]:
    scans, ecg = import_module("tests.imaging.scans"), import_module("tests.ml.readers.recordings")
    return [scans.study_zip(), scans.ct_zip(), ecg.dicom(ecg.group(ecg.fibrillating()))]


def _work(model: type[Job]) -> None:
    for pk in model.objects.filter(state=State.QUEUED).values_list("pk", flat=True):
        lifecycle.run(model, str(pk))
    # The site's own workers may have taken some.
    wait_for(lambda: not model.objects.filter(state__in=PENDING).exists(), "the results")


def _copy(pairs: Iterable[tuple[Record, dict[str, Any]]]) -> None:
    """Within the database, because sending each result's JSON again would take most of the time."""
    changed = ("id", "patient", "facts_are_stale", "occurred_at", "created_at")
    fields: dict[str, Any] = {field.name: field for field in Record._meta.concrete_fields}
    kept = ", ".join(field.column for name, field in fields.items() if name not in changed)
    with connection.cursor() as cursor:
        cursor.executemany(
            f"INSERT INTO predictions_record ({', '.join(fields[name].column for name in changed)}, {kept}) "
            f"SELECT {'%s, ' * len(changed)} {kept} FROM originals WHERE id = %s",
            [
                [fields[name].get_db_prep_value(copy[name], connection) for name in changed]
                + [fields["id"].get_db_prep_value(original.pk, connection)]
                for original, copy in pairs
            ],
        )
