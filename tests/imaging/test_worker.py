import itertools
import json
import subprocess
import sys
import zipfile
from datetime import date
from io import BytesIO

import numpy as np
import pytest
from django.conf import settings
from django.core.files.storage import storages
from django.utils import timezone

from accounts.models import Action
from accounts.wording import say
from imaging.models import Part, Study, Upload
from ml.band import Band
from ml.readers.limits import MAX_EXAMS
from predictions.jobs import lifecycle
from predictions.models import Record, State
from predictions.records.kinds import kind_of
from tests.files import stored
from tests.imaging.scans import analysed, for_patient, heart, images, study_zip, upload, whole_study, work
from tests.ml.readers.synthetic import as_files, zipped
from tests.pages import text_of

EARLIER = {"StudyInstanceUID": "2.25.7", "StudyDate": "20190102", "series": 6}


def test_a_scan_becomes_a_result_and_only_a_nameless_copy_stays(client):
    record = analysed(client, study_zip(PatientBirthDate="19640229", InstitutionName="St Elsewhere"))
    assert record.state == State.DONE
    assert record.result["measurements"]["lv_ef_percent"] == pytest.approx(heart().ef_percent(), abs=10)
    assert timezone.localdate(record.occurred_at) == date(2024, 3, 15)
    assert record.model_version and record.model_checksum and Band(record.band).slug == record.result["band"]
    assert stored() == whole_study(record) and not Part.objects.exists()

    files = {file.name: file.open().read() for file in kind_of(record).files(record)}
    assert record.study.size == sum(map(len, files.values()))
    with zipfile.ZipFile(BytesIO(files["series.zip"])) as series:
        kept = [series.read(name) for name in series.namelist()]
    assert len(kept) == 80
    everything = b"".join([*kept, json.dumps([record.inputs, record.result]).encode()])
    assert not [word for word in (b"Erika", b"H4711", b"19640229", b"Elsewhere") if word in everything]
    labels = np.load(BytesIO(files["masks.npz"]))["labels"]
    assert (labels == heart().masks).mean() > 0.97


def test_loose_files_give_the_same_numbers(client, analysis):
    record = analysed(client, b"", b"a note", *as_files(images()).values())
    assert record.result["measurements"] == pytest.approx(analysis.measurements, rel=1e-3)
    assert client.get(f"{record.get_absolute_url()}images/").status_code == 200
    assert stored() == whole_study(record)


def test_it_reports_progress(client, monkeypatch):
    seen = []
    monkeypatch.setattr(Upload, "report_progress", lambda record, fraction: seen.append(fraction))
    analysed(client, study_zip())
    assert seen == sorted(seen) and len(set(seen)) > 10 and seen[-1] <= 1


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: b"Dear Sir", "can't tell what this is"),
        (lambda: study_zip()[:-5000], "damaged"),
        (lambda: zipped(images()[:8] + images(PatientName="Other^Otto", PatientID="9")[8:16]), "one person"),
        (lambda: zipped(images(Modality="CT")[:2]), "a CT scan"),
        (lambda: study_zip(PatientAge="012Y"), "child"),
        (
            lambda: zipped(images(np.random.default_rng(0).integers(0, 900, (6, 8, 96, 96), np.uint16))),
            "heart",
        ),
    ],
)
def test_a_refusal_names_its_cause_and_keeps_no_file(client, content, cause):
    refused = analysed(client, content())
    assert refused.state == State.REFUSED and not Record.objects.exists()
    assert cause in say(refused.message)
    assert stored() == [] and not Part.objects.exists() and not Study.objects.exists()
    assert "have been removed" in client.get(refused.get_absolute_url()).text


def test_only_its_sender_is_told_of_a_refusal_until_they_dismiss_it(
    client, client_of, patient, clinician, mailoutbox
):
    sender, notice = client_of(clinician), "could not be used"
    report = analysed(sender, b"Dear Sir", url=for_patient(patient)).get_absolute_url()
    assert notice in sender.get("/patients/").text and notice in sender.get(f"/patients/{patient.pk}/").text
    assert notice not in client.get("/").text + sender.get("/").text and mailoutbox == []
    assert not patient.access_log.filter(action=Action.ADDED).exists()
    sender.post(f"{report}dismiss/")
    assert notice not in sender.get("/patients/").text and sender.get(report).status_code == 404


def test_each_exam_gets_its_own_entry(client, client_of, patient, clinician):
    ct = zipped(images(Modality="CT", StudyInstanceUID="2.25.8")[:2])
    url = f"/patients/{patient.pk}/upload/"
    first = analysed(client_of(clinician), ct, study_zip(), study_zip(**EARLIER), url=url)
    earlier, watched = Record.objects.order_by("occurred_at")
    assert watched == first
    assert [each.state for each in (earlier, watched)] == [State.DONE, State.DONE]
    (refusal,) = Upload.objects.get().exam_refusals
    assert earlier.occurred_at.year == 2019 and "CT" in say(refusal)
    report = client_of(clinician).get(Upload.objects.get().get_absolute_url())
    assert say(refusal) in text_of(report) and all(
        each.get_absolute_url() in report.text for each in (earlier, watched)
    )
    assert earlier.result["measurements"] == watched.result["measurements"]
    assert (earlier.patient, earlier.entered_by_name) == (patient, "Clinician")
    assert "held 3 exams" in client.get(earlier.get_absolute_url()).text
    watched.delete()
    assert stored() == whole_study(earlier)


def test_an_upload_cannot_flood_the_history(client):
    one = images(Modality="CT")[0]
    exams = []
    for number in range(MAX_EXAMS + 1):
        one.StudyInstanceUID = f"2.25.{number + 1}"
        exams += as_files([one]).values()
    assert "more than 30 exams" in say(analysed(client, *exams).message)
    assert not Record.objects.exists()


@pytest.mark.parametrize("step", ["imaging.intake.job.exams_among", "imaging.mri.job.viewer_json"])
def test_an_attempt_that_was_given_up_for_lost_changes_nothing(client, quick, after, step):
    record = upload(client, study_zip(), study_zip(**EARLIER))

    def overtake():
        Upload.objects.filter(pk=record.pk).update(state=State.QUEUED)
        work()

    after(step, overtake)
    work()
    records = Record.objects.all()
    assert [each.state for each in records] == [State.DONE] * 2
    assert stored() == sorted(name for each in records for name in whole_study(each))
    assert all(file.open().read() for each in records for file in kind_of(each).files(each))


class Killed(BaseException):
    pass


def test_it_may_be_killed_after_any_write_to_storage(client, quick, monkeypatch, later):
    def dying(operation):
        def die_when_due(*arguments):
            nonlocal writes_left
            if writes_left <= 0:  # a dead process cleans nothing up
                raise Killed
            done = operation(*arguments)
            writes_left -= 1
            if writes_left == 0:
                raise Killed
            return done

        return die_when_due

    for writes in itertools.count(1):
        upload(client, study_zip(), study_zip(**EARLIER))
        writes_left = writes
        with monkeypatch.context() as patch, pytest.raises(Killed):
            for name in ("_save", "delete"):
                patch.setattr(storages["default"], name, dying(getattr(storages["default"], name)))
            work()
            raise Killed
        Upload.objects.filter(state=State.RUNNING).update(state=State.QUEUED)
        work()
        later(minutes=16)
        records = Record.objects.all()
        assert [each.state for each in records] == [State.DONE] * 2
        assert stored() == sorted(name for each in records for name in whole_study(each))
        records.delete()
        if writes_left:
            break
    assert writes > 8


def test_with_the_model_off_the_copy_waits_for_a_retry(client, monkeypatch, analysis):
    monkeypatch.setenv("CARDIOWEB_DISABLED_MODELS", "mri_segmenter")
    record = analysed(client, study_zip())
    assert record.state == State.FAILED and stored() == [f"studies/{record.pk}/series.zip"]
    assert client.get(f"{record.get_absolute_url()}images/").status_code == 404
    monkeypatch.delenv("CARDIOWEB_DISABLED_MODELS")
    lifecycle.retry(record)
    work()
    assert Record.objects.get().state == State.DONE
    assert Record.objects.get().result["measurements"] == pytest.approx(analysis.measurements, rel=1e-3)


@pytest.mark.parametrize(("days", "state"), [(2, State.DONE), (4, State.REFUSED)])
def test_a_failed_job_keeps_the_upload_for_three_days(client, quick, monkeypatch, later, days, state):
    with monkeypatch.context() as patch:
        patch.setattr("imaging.intake.job.exams_among", lambda *arguments, **options: 1 / 0)
        record = analysed(client, study_zip())
    assert record.state == State.FAILED
    assert "for 3 days" in client.get(record.get_absolute_url()).text
    later(days=days)
    assert bool(stored()) == (days < 3)
    lifecycle.retry(record)
    work()
    assert Upload.objects.get().state == state and Record.objects.exists() == (days < 3)


def test_the_web_process_loads_nothing_that_reads_pixels():
    script = (
        "import sys, cardioweb.wsgi;"
        "heavy = {'pydicom', 'cv2', 'scipy', 'onnxruntime', 'nibabel', 'imagecodecs'};"
        "print(sorted(heavy & set(sys.modules)),"
        "'imaging.intake.views' in sys.modules, 'imaging.mri.presenter' in sys.modules)"
    )
    printed = subprocess.check_output([sys.executable, "-c", script], cwd=settings.BASE_DIR, text=True)
    assert printed.strip() == "[] True True"
