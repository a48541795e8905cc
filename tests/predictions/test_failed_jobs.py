"""The admin's one page for every kind of failed job."""

import pytest
from django.contrib.auth.models import Permission
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage

from imaging.models import DicomExport, Upload
from predictions.files import file_store
from predictions.jobs import lifecycle
from predictions.jobs.registry import job_types
from predictions.models import Import, SecondOpinions, Spreadsheet, State
from tests.imaging import scans
from tests.imports.steps import CUFF, waiting
from tests.pages import text_of
from tests.predictions.test_predict import CLEAN

PAGE = "/admin/predictions/failedjob/"


@pytest.fixture
def admin(client_of, make_user):
    return client_of(make_user("admin", is_staff=True, is_superuser=True))


@pytest.fixture
def failed(transactional_db, own_store, monkeypatch, client_of, patient, clinician, add_check):
    """A job of each type that has used up its attempts."""
    own = client_of(patient)
    own.post(f"/records/{scans.analysed(own, scans.ct_zip()).pk}/dicom/")
    own.post(waiting(own, CUFF).get_absolute_url())
    sheet = ContentFile(CLEAN.encode(), "Unmistakable.csv")
    client_of(clinician).post("/files/", {"task": "risk", "file": sheet})
    add_check(patient)
    SecondOpinions.objects.update(state=State.QUEUED, attempts=0)
    jobs = [
        add_check(patient, run=False),
        scans.upload(own, scans.ct_zip()),
        *(model.objects.get() for model in (DicomExport, Spreadsheet, SecondOpinions, Import)),
    ]
    with monkeypatch.context() as patch:
        for job in jobs:
            patch.setattr(job_types[type(job)], "compute", lambda job: int("Unmistakable".strip()))
            for _ in range(lifecycle.MAX_ATTEMPTS):
                lifecycle.run(type(job), job.pk)
    return {type(job): type(job).objects.get(pk=job.pk, state=State.FAILED) for job in jobs}


def retry(admin, job):
    return text_of(admin.post(PAGE, {"table": job._meta.label, "job": job.pk}, follow=True))


def test_each_type_is_listed_without_its_content_and_a_retry_finishes_it(failed, admin, patient):
    page = text_of(admin.get(PAGE))
    assert "ValueError" in page and patient.email not in page and "Unmistakable.csv" not in page
    for model, job in failed.items():
        assert job.pk.hex[:8] in page
        assert "1 failed job(s) queued again" in retry(admin, job)
        lifecycle.run(model, job.pk)
        assert model.objects.get(pk=job.pk).state == State.DONE
    assert "No job has failed" in text_of(admin.get(PAGE))
    assert not Spreadsheet.objects.get().source and not Import.objects.get().histories


def test_a_job_whose_files_have_gone_is_not_queued_and_says_why(failed, admin):
    for name in list(file_store.held_files()):
        default_storage.delete(name)
    Spreadsheet.objects.update(source="")
    for model in (Upload, Spreadsheet, DicomExport):
        assert "cannot be retried, because their files have gone" in retry(admin, failed[model])
        assert model.objects.get(pk=failed[model].pk).state == State.FAILED


def test_a_whole_table_is_retried_only_with_the_permission(admin, client_of, make_user, patient, add_check):
    for _ in range(2):
        add_check(patient, run=False)
    patient.records.update(state=State.FAILED)
    onlooker = make_user("onlooker", is_staff=True)
    onlooker.user_permissions.add(Permission.objects.get(codename="view_failedjob"))
    whole_table = {"table": "predictions.Record"}
    assert "Retry" not in text_of(client_of(onlooker).get(PAGE))
    assert client_of(onlooker).post(PAGE, whole_table).status_code == 403
    assert admin.post(PAGE, {"table": "accounts.User"}).status_code == 400
    assert "2 failed job(s) queued again" in text_of(admin.post(PAGE, whole_table, follow=True))
