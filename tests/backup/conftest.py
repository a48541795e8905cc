import math

import pytest
from django.core.management import call_command

from accounts.models import User
from cardioweb.backup.releases import sqlite_as_default
from predictions.diary.result import NewReading
from predictions.diary.saving import add_reading
from predictions.documents.kind import DOCUMENT
from predictions.documents.result import DocumentInputs
from predictions.exchange.imports.kind import IMPORT
from predictions.exchange.imports.result import ImportInputs
from predictions.medicines.result import Medicine
from predictions.medicines.saving import add_medicine
from predictions.models import Document, Record, Reminders, SecondOpinions, Tally
from predictions.records.adding import add_record, new_record
from tests.releases.stored import RELEASES

AWKWARD_JSON = {"z": [0.1 + 0.2, 1e22, 5e-324, -0.0, 1.0, 2**70], "a": None, "mm": "\0🫀\u2028"}


def add_document_and_import(patient, files):
    inputs = DocumentInputs(extension="pdf", page_count=1)
    record = add_record(new_record(patient, DOCUMENT, inputs), patient)
    original, page = (f"documents/{record.pk}/0-{name}" for name in ("document.pdf", "page.jpeg"))
    for name in (original, page):
        (files / name).parent.mkdir(parents=True, exist_ok=True)
        (files / name).write_text(name)
    Document.objects.create(record=record, upload_id=record.pk, file=original, checksum="0", size=2)
    record.document.pages.create(number=1, file=page, width=1, height=1)
    counts = {"value_count": 1, "home_reading_count": 0, "medicine_count": 0}
    inputs = ImportInputs(source="fhir", has_missing_pages=False, **counts)
    imported = add_record(new_record(patient, IMPORT, inputs), patient)
    imported.imported_values.create(name="hdl", number=45.5, at=imported.created_at, precision="time")
    imported.parts.add(record)


@pytest.fixture(scope="session")
def first(django_db_blocker, tmp_path_factory):
    """A site on SQLite and the disk: the latest stored one, with whatever that lacks."""
    with django_db_blocker.unblock():
        site = RELEASES[-1].migrated(tmp_path_factory.mktemp("first"))
        with sqlite_as_default(str(site.data / "cardioweb.sqlite3")):
            Tally.objects.create(
                kind="form", outcome="done", within_seconds=math.inf, count=2**40, seconds=1 / 3
            )
            someone = User.objects.get(is_staff=True)  # who has no history yet
            someone.imports.create(sender=someone, upload_id=someone.pk, source="fhir", state="unconfirmed")
            add_document_and_import(someone, site.data / "files")
            someone.invitation_emails.create()
            someone.amendments.create(
                record_id=someone.pk, entered_at=someone.date_joined, change="withdrawn"
            )
            someone.closed_steps.create(topic="blood_pressure")
            add_reading(someone, NewReading(taken_at=someone.date_joined, pulse=60, weight_kg=70.1))
            add_medicine(someone, Medicine(name="ramipril"))
            someone.guided_weeks.create(first_day=someone.date_joined.date())
            mri = Record.objects.filter(kind="cine_mri", state="done").first()
            if not mri.exam_readings.exists():
                mri.exam_readings.create(
                    clinician_name="Dr Gone", corrections=AWKWARD_JSON, result=mri.result
                )
            mri.echo_tracings.create(clips={"a4c": 1}, result=AWKWARD_JSON, state="done")
            mri.study.clips.create(number=1, frames=mri.study.series, thumbnail=mri.study.viewer)
            Reminders.objects.create(patient=someone)
            SecondOpinions.objects.filter(state="queued").update(result=AWKWARD_JSON)
    (site.data / "models/own").mkdir(parents=True)
    (site.data / "models/own/poids é.onnx").write_bytes(bytes(range(256)))
    return site


@pytest.fixture(scope="session")
def backup(first):
    first.manage("backup", path := first.data.with_name("first.tar.zst"))
    return path


@pytest.fixture
def empty_site(transactional_db, own_store, settings, tmp_path_factory):
    """This process's own, on the set-up under test."""
    settings.DATA_DIR = tmp_path_factory.mktemp("data")


@pytest.fixture
def full_site(backup, empty_site):
    call_command("restore", backup)
