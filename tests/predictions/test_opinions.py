import json
import sys
import zipfile

import pytest

from accounts import export
from ml.tabular import opinions
from predictions.jobs import lifecycle
from predictions.models import Record, SecondOpinions
from predictions.models.job import SILENCE
from predictions.opinions.job import SecondOpinionsJob
from tests.pages import text_of
from tests.people import MINIMAL


@pytest.fixture
def checked(add_check, patient, clinician):
    def add(*base, **changes):
        return add_check(patient, *base, **changes)

    return add


def test_they_follow_the_result_and_outlive_a_worker_that_dies_in_between(checked, monkeypatch):
    record = checked(run=False)
    assert not SecondOpinions.objects.exists()
    with monkeypatch.context() as patch, pytest.raises(SystemExit):
        patch.setattr(SecondOpinionsJob, "compute", lambda self, job: sys.exit())
        lifecycle.run(Record, record.pk)
    saved, job = Record.objects.values().get(), SecondOpinions.objects.get()
    assert (saved["state"], job.state) == ("done", "running")
    SecondOpinions.objects.update(touched_at=record.created_at - SILENCE)
    lifecycle.sweep("forms")
    lifecycle.run(SecondOpinions, job.pk)
    job.refresh_from_db()
    assert len(job.result["heart_death"]) == 6
    assert job.model_checksum == opinions.load().folder.checksum
    assert Record.objects.values().get() == saved


def test_a_clinician_sees_them_and_the_patient_does_not(checked, client_of, patient, clinician):
    record = checked(age=72, smoking="current", short_of_breath="yes", irregular_pulse="no")
    page = text_of(client_of(clinician).get(record.get_absolute_url()))
    for name, risk in record.second_opinions.result["heart_death"].items():
        figures = opinions.load().folder.card["validation"][name]
        assert f"{figures['label']} {risk:.1%} {figures['auc'][0]:.2f} (" in page
    assert "no diabetes, an even pulse, smoking now, short of breath, age near" in page
    assert "not this person's stage of disease" in page
    assert "Second opinions" not in text_of(client_of(patient).get(record.get_absolute_url()))


def test_a_rule_never_states_an_answer_that_was_not_given(checked, client_of, clinician):
    page = text_of(client_of(clinician).get(f"/records/{checked(MINIMAL).pk}/opinions/"))
    assert "If no diabetes, not smoking now, age near" in page
    assert "cholesterol" not in page


def test_wide_disagreement_is_flagged(checked, client_of, clinician):
    record = checked()
    url, job = f"/records/{record.pk}/opinions/", record.second_opinions
    assert "disagree widely" not in text_of(client_of(clinician).get(url))
    job.result["heart_death"]["stacking"] = 0.2
    job.save()
    assert "disagree widely" in text_of(client_of(clinician).get(url))


def test_a_check_from_before_the_sharing_gets_them_once_a_clinician_opens_it(
    add_check, client_of, patient, make_user
):
    record = add_check(patient)
    assert not SecondOpinions.objects.exists()
    clinician = make_user("clinician", is_clinician=True)
    patient.shares.create(clinician=clinician)
    for _ in range(2):
        assert "being worked out" in text_of(client_of(clinician).get(record.get_absolute_url()))
    assert SecondOpinions.objects.get().state == "queued"


@pytest.mark.parametrize("changes", [{"age": 18}, {"systolic_bp": 299}])
def test_there_are_none_where_our_model_gives_no_number(add_check, client_of, patient, clinician, changes):
    record = add_check(patient, **changes)
    assert "Second opinions" not in text_of(client_of(clinician).get(record.get_absolute_url()))
    assert not SecondOpinions.objects.exists()


def test_a_site_can_switch_them_off(add_check, client_of, patient, clinician, monkeypatch):
    monkeypatch.setenv("CARDIOWEB_DISABLED_MODELS", opinions.NAME)
    record = add_check(patient)
    assert record.state == "done"
    assert "Second opinions" not in text_of(client_of(clinician).get(record.get_absolute_url()))
    assert not SecondOpinions.objects.exists()


def test_they_are_in_the_patients_download_and_go_with_the_record(checked, patient):
    record = checked()
    with export.archive(patient) as file, zipfile.ZipFile(file) as archive:
        (name,) = (name for name in archive.namelist() if name.endswith(f"{record.pk}/second-opinions.json"))
        assert json.loads(archive.read(name))["result"] == record.second_opinions.result
    record.delete()
    assert not SecondOpinions.objects.exists()
