"""Scans that a clinician sent to the wrong patient."""

import pytest

from imaging.models import DicomExport, Study, Upload
from predictions.jobs import lifecycle
from predictions.models import Record
from predictions.plan.facts import facts_of
from tests import files
from tests.imaging.scans import analysed, ct_zip, for_patient, study_zip, upload, work
from tests.pages import text_of


@pytest.fixture
def doctor(client, client_of, clinician, quick):
    return client_of(clinician)


def assert_nothing_is_left(patient):
    assert files.stored() == [] and not facts_of(patient.pk)
    assert not any(model.objects.exists() for model in (Record, Study, DicomExport))


def test_a_scan_goes_with_its_files_export_and_facts(doctor, patient):
    scan = analysed(doctor, study_zip(), url=for_patient(patient))
    doctor.post(f"/records/{scan.pk}/dicom/")
    lifecycle.run(DicomExport, DicomExport.objects.get().pk)
    assert len(files.stored()) == 4 and facts_of(patient.pk)
    assert "whole upload" not in text_of(doctor.get(f"/records/{scan.pk}/withdraw/"))
    doctor.post(f"/records/{scan.pk}/withdraw/")
    assert_nothing_is_left(patient)


def test_a_whole_upload_goes_with_one_email(doctor, client, patient, mailoutbox):
    first = analysed(doctor, study_zip(), ct_zip(StudyInstanceUID="2.25.8"), url=for_patient(patient))
    address = f"/uploads/{first.pk}/withdraw/"
    assert [address in doctor.get(f"/records/{each.pk}/withdraw/").text for each in Record.objects.all()] == [
        True
    ] * 2
    mailoutbox.clear()
    assert [doctor.post(address).status_code for _ in range(2)] == [302, 404]
    assert_nothing_is_left(patient)
    assert not Upload.objects.exists() and len(mailoutbox) == 1
    assert text_of(client.get("/history/")).count("Withdrawn by Clinician") == 2


@pytest.mark.parametrize("is_being_read", [False, True])
def test_an_upload_that_has_no_result_yet_never_gives_one(doctor, client, patient, after, is_being_read):
    sent = upload(doctor, study_zip(), url=for_patient(patient))
    address = f"/uploads/{sent.pk}/withdraw/"
    assert address in doctor.get(sent.get_absolute_url()).text
    if is_being_read:
        after("imaging.reading.studies.new_study", lambda: doctor.post(address))
    else:
        doctor.post(address)
    work()
    assert_nothing_is_left(patient)
    assert "Upload, entered" in text_of(client.get("/history/"))
