"""An ECG from upload to its page, and through `analyze`."""

import json
import re
import zipfile
from io import BytesIO

import numpy as np
import pytest

from accounts.wording import say
from imaging.ecg.result import Trace
from imaging.ecg.trace_presenter import paper
from imaging.ecg.wording import chance
from imaging.models import Upload
from ml.band import Band
from ml.ecg import model
from ml.readers.exams import LEADS
from predictions.models import Record, State
from predictions.plan.stored import plan_of
from predictions.records.kinds import kind_of
from predictions.records.timeline import summary_of
from tests.files import stored
from tests.imaging.scans import analysed, ct_zip, give_form, study_zip, work
from tests.imaging.test_analyze import analyze
from tests.ml.ecg.faults import ANTERIOR, SWAPS, shifted
from tests.ml.readers.recordings import dicom, fibrillating, group, heartbeats, wfdb
from tests.ml.readers.synthetic import write_folder
from tests.plan.doors import evidence


def text_of(client, record):
    return client.get(record.get_absolute_url()).text


def test_a_wfdb_record_becomes_a_result_and_only_a_nameless_copy_stays(client, patient):
    record = analysed(client, *wfdb(heartbeats(), "Erika", comments="# Erika").values())
    assert (record.kind, record.state, record.band) == ("ecg", State.DONE, Band.LOW)
    assert re.fullmatch(r"ecg [\d.]+, ecg-waves [\d.]+", record.model_version) and record.model_checksum
    assert stored() == [f"studies/{record.pk}/{name}" for name in ("series.zip", "viewer.json")]
    files = {file.name: file.open().read() for file in kind_of(record).files(record)}
    assert zipfile.ZipFile(BytesIO(files["series.zip"])).namelist() == ["ecg.dcm"]
    assert b"Erika" not in b"".join(files.values())

    page = text_of(client, record)
    assert "Nothing stands out" in page and "No ECG result can rule out a heart attack" in page
    found = evidence(patient)
    assert "does not exclude" in found["Myocardial infarction"]
    assert "71 beats" in found["Arrhythmia"]
    record.delete()
    assert stored() == []


def test_fibrillation_says_how_soon_and_is_not_called_normal(client):
    page = text_of(client, analysed(client, dicom(group(fibrillating()), StudyDate="")))
    assert "urgent care service today" in page and "called atrial fibrillation: a chance of 9" in page
    assert "A normal ECG" not in page and "spacing of the beats" in page


def test_a_rate_without_findings_says_nothing_of_infarction(client):
    record = analysed(client, dicom(group(heartbeats([0.3]))))
    assert "beats very fast, 200 times" in text_of(client, record) and " in 100" not in text_of(
        client, record
    )
    assert list(kind_of(record).evidence(record)) == ["arrhythmia"]


def test_st_elevation_is_an_emergency_everywhere_and_no_chance_softens_it(client):
    record = analysed(client, dicom(group(shifted(ANTERIOR)), StudyDate=""))
    page, kind = text_of(client, record), kind_of(record)
    assert "may show an emergency" in page and "These chances miss ST elevation" in page
    assert "Signs of a heart attack, old or new" not in page and "A normal ECG" not in page
    assert (record.band, kind.band_label(record)) == (Band.HIGH, "Emergency if recent")
    assert "ST elevation in V2, V3, V4" in kind.summary(record)
    assert kind.evidence(record)["infarction"] == "ST elevation in V2, V3, V4: possible acute infarct."


@pytest.mark.parametrize("swap", SWAPS)
def test_a_swap_withholds_findings_everywhere(client, swap):
    record = analysed(client, dicom(group(SWAPS[swap](heartbeats()))))
    kind, page = kind_of(record), text_of(client, record)
    everything = " ".join([page, kind.summary(record), *kind.evidence(record).values()])
    assert not re.search(
        "Myocardial infarction|ST/T change|Conduction dist|Hypertrophy|normal ECG", everything
    )
    assert "record the ECG again" in page and kind.band_label(record) == "Record it again"
    assert "71 beats" in kind.summary(record) and "withheld" in kind.evidence(record)["infarction"]
    assert list(kind.published(record).findings) == ["atrial_fibrillation"]


@pytest.mark.parametrize("gaps", [[3.4], [0.85, 0.85, 6.5, 0.85, 0.85], [0.314], [0.33, 0.45]])
def test_a_dangerous_rhythm_is_given_no_harmless_cause(client, gaps):
    page = text_of(client, analysed(client, dicom(group(heartbeats(gaps)), StudyDate="")))
    assert "may show an emergency" in page and not re.search("Breathing|Fitness|Worry", page)


def test_an_unsteady_recording_asks_for_another_and_keeps_the_advice_on_symptoms(client, patient, shared):
    record = analysed(
        client, *(file.read_bytes() for file in sorted(shared.glob("data/ecg_files/JS20005.*")))
    )
    page, made = text_of(client, record), plan_of(patient.pk)
    assert "record the ECG again" in page and "Call emergency services now if you have chest pain" in page
    assert "may show an emergency" not in page and "Signs of a heart attack" not in page
    assert made.next_step.within_days == 7 and "recorded again" in client.get("/").text


def test_a_trace_without_voltages_has_no_scale(client):
    page = text_of(client, analysed(client, dicom(group(heartbeats(), unit=None))))
    assert "not to scale" in page and "mm/mV" not in page


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (lambda: dicom(group(np.zeros((12, 5000)))), "flat"),
        (lambda: dicom(PatientAge="009Y"), "child"),
        (lambda: ct_zip(PatientAge="009Y"), "child"),
        (lambda: ct_zip(ContrastBolusAgent="Iohexol"), "contrast"),
    ],
)
def test_a_refusal_keeps_no_file(client, content, cause):
    upload = analysed(client, content())
    assert (upload.state, Record.objects.count(), stored()) == (State.REFUSED, 0, [])
    assert cause in say(upload.message) and "have been removed" in text_of(client, upload)


@pytest.mark.parametrize("exam", [dicom, ct_zip])
def test_an_exam_that_may_be_another_persons_waits_for_an_answer(client, patient, exam):
    give_form(patient, sex="female")
    record = analysed(client, exam(PatientSex="M"))
    assert (record.state, record.result) == (State.UNCONFIRMED, {})
    assert "really yours" in text_of(client, record)
    assert "needs confirming" in summary_of(record)
    assert not evidence(patient)
    client.post(f"{record.get_absolute_url()}confirm/")
    work()
    record.refresh_from_db()
    assert "measurements" in record.result and "About this result" in text_of(client, record)


def test_a_disc_gives_an_entry_of_the_right_kind_for_each_exam(client, quick):
    analysed(client, dicom(), ct_zip(), study_zip(), dicom(group(heartbeats()[:3], LEADS[:3])))
    assert sorted(Record.objects.values_list("kind", "state")) == [
        ("calcium_ct", "done"),
        ("cine_mri", "done"),
        ("ecg", "done"),
    ]
    assert len(Upload.objects.get().exam_refusals) == 1


def test_a_model_that_is_off_is_named(client, monkeypatch):
    monkeypatch.setenv("CARDIOWEB_DISABLED_MODELS", "ecg")
    model.load.cache_clear()
    record = analysed(client, dicom())
    assert record.state == State.FAILED and "switched the ecg model off" in text_of(client, record)


def test_the_paper_is_true_to_scale():
    microvolts = [0] * 2000
    microvolts[200] = 1500
    attended = [{"lead": "aVR", "part": "qrs", "start_s": -0.2, "end_s": 0.2}]
    trace = {
        "hertz": 200,
        "to_scale": True,
        "beats_s": [1, 2.6, 4],
        "finding": "normal",
        "attended": attended,
    }
    first, second, *rest = paper(Trace(**trace, microvolts=dict.fromkeys(LEADS, microvolts))).pieces
    points = np.array(first.path[1:].split(), float).reshape(-1, 2)
    assert (points[200] - points[0]).tolist() == [25, -15]
    assert (second.label, second.x - first.x, len(rest)) == ("aVR", 62.5, 11)
    boxes = np.array(re.findall(r"M([\d.]+) \d+V\d+H([\d.]+)", second.shades), float) - first.x
    assert boxes.tolist() == [[62.5, 70], [95, 105]] and not first.shades


def test_no_chance_reads_as_certain():
    assert list(map(chance, (0, 0.499, 1))) == ["under 1 in 100", "49 in 100", "99 in 100"]


def test_analyze_prints_a_line_for_each_record(tmp_path):
    others = {"a.dcm": dicom(), "b.dcm": dicom(PatientName="Other^Otto"), "ct.zip": ct_zip()}
    write_folder(tmp_path, wfdb(heartbeats()) | wfdb(fibrillating(), "r2") | others)
    lines, status = analyze(*(tmp_path / name for name in ("r1.dat", "r1.hea", "r2.hea", *others)))
    assert status == 0
    assert [(line["source"].rpartition("/")[2], line["kind"]) for line in lines] == [
        *((name, "ecg") for name in ("r1.hea", "r2.hea", "a.dcm", "b.dcm")),
        ("ct.zip", "calcium_ct"),
    ]
    assert lines[0]["measurements"]["heart_rate_bpm"] == pytest.approx(60 / 0.85, abs=0.2)
    assert lines[0]["findings"] == pytest.approx(lines[2]["findings"], abs=0.01)
    assert lines[1]["findings"]["atrial_fibrillation"] > 0.9 and len(lines[1]["findings"]) == 6
    assert lines[4]["candidate_lesions"] == 4 and "agatston" not in json.dumps(lines[4]["measurements"])


@pytest.mark.parametrize(("day", "says_today"), [("20240316", False), ("", True)])
def test_only_a_recent_ecg_asks_for_a_doctor_today(client, day, says_today):
    record = analysed(client, dicom(group(fibrillating()), StudyDate=day))
    for page in (record.get_absolute_url(), "/history/"):
        assert ("Contact a doctor today" in client.get(page).text) == says_today
