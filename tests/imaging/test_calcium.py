"""A calcium CT waits for a clinician, whose marks add the scores."""

import json
import zipfile
from io import BytesIO

import pytest

from accounts.models import Action
from accounts.wording import say
from imaging.models import Marking
from ml.band import Band
from predictions.desk import work_list
from predictions.models import Record
from predictions.plan.patient_presenter import PatientPlan
from predictions.plan.stored import plan_of
from predictions.records.kinds import kind_of, prefetched
from tests.files import stored
from tests.imaging.scans import analysed, ct_zip, give_form, whole_study
from tests.ml.readers.chest import calcified, chest, series
from tests.ml.readers.recordings import dicom
from tests.ml.readers.synthetic import zipped
from tests.plan.doors import evidence


def square(slices, row, column):
    return [[(index * 128 + row + down) * 128 + column, 2] for index in slices for down in (0, 1)]


DENSE, FAINT = square([16, 17], 40, 80), square([16], 60, 48)  # the phantom's lesions, of 96 and 16


@pytest.fixture
def record(client):
    return analysed(client, ct_zip(PatientSex="F"))


@pytest.fixture
def mark(record, client_of, clinician):
    def mark(marks, checked=("arteries",), step=""):
        data = {"marks": marks if isinstance(marks, str) else json.dumps(marks)} | dict.fromkeys(
            checked, "on"
        )
        response = client_of(clinician).post(f"{record.get_absolute_url()}calcium/{step}", data)
        record.refresh_from_db()
        return response

    return mark


def test_until_it_is_marked_it_has_no_score_and_awaits_a_clinician(client, patient, clinician, record):
    assert (record.kind, record.band, stored()) == ("calcium_ct", None, whole_study(record))
    assert "Awaits a clinician" in client.get("/history/").text
    assert "Agatston" not in client.get(record.get_absolute_url()).text and evidence(patient) == {}
    assert len(work_list.page_of(clinician, {"status": "awaiting"}, None)[1]) == 1


def test_marks_add_scores_and_leave_the_result_as_it_was(
    client, patient, clinician, record, mark, mailoutbox
):
    prepared = record.result
    assert mark({"lad": DENSE, "rca": FAINT}).status_code == 302
    assert (record.result, record.band) == (prepared, Band.RAISED)
    page = client.get(record.get_absolute_url()).text
    assert "CAC-DRS A2/N2" in page and "within a month" in page and "outlet, was not assessed" in page
    assert "Artery calcium score 112." in client.get("/history/").text
    assert list(evidence(patient)) == ["Coronary artery disease"]
    assert work_list.page_of(clinician, {"status": "reviewed"}, None)[1][0].band == Band.RAISED
    assert patient.access_log.get().action == Action.REVIEWED
    assert "calcium" not in (mailoutbox[0].subject + mailoutbox[0].body).lower()


def test_an_amendment_is_added_and_all_of_it_is_exported_and_erased(client, patient, clinician, record, mark):
    mark({"lad": DENSE, "rca": FAINT})
    mark({"valve": FAINT}, ["arteries", "valve"])
    clinician.delete()
    assert record.band == Band.BORDERLINE
    page = client.get(record.get_absolute_url()).text
    assert "CAC-DRS A0" in page and "Marked by Clinician" in page and "Artery calcium score 112." in page
    assert (
        "score 16, below the threshold for severe stenosis (1,200 in women)"
        in evidence(patient)["Valve disorder"]
    )

    files = {file.name: file.open().read() for file in kind_of(record).files(record)}
    assert [each["scores"]["coronary"]["agatston"] for each in json.loads(files["markings.json"])] == [112, 0]
    assert (
        b"Erika" not in files["series.zip"]
        and len(zipfile.ZipFile(BytesIO(files["series.zip"])).namelist()) == 32
    )
    client.post(f"{record.get_absolute_url()}delete/")
    assert not Marking.objects.exists() and stored() == []


def test_marks_that_cannot_be_saved_are_explained_and_kept_in_the_form(mark):
    for marks, checked, problem in [
        ({"lad": DENSE}, ["valve"], "An artery is marked"),
        ({"valve": DENSE}, ["arteries"], "The valve is marked"),
        ({"lad": []}, [], "the valve or both"),
        ({"lad": [[0, 3]]}, ["arteries"], "fit this scan"),
        *(
            (bad, ["arteries"], "could not be read")
            for bad in ("{", "", [1], {"x": []}, {"lad": [[1.5, -1]]})
        ),
        ("[" * 5000, ["arteries"], "could not be read"),
        ({"lad": [[1, 10**30]]}, ["arteries"], "could not be read"),
    ]:
        assert problem in mark(marks, checked).text
    assert str(DENSE) in mark({"lad": DENSE}, []).text and not Marking.objects.exists()


def test_a_preview_saves_nothing_and_is_logged_once(patient, record, mark):
    assert "A1/N1" in mark({"lad": DENSE}, [], "preview/").text
    assert "marked twice" in mark({"lad": DENSE, "lm": DENSE}, [], "preview/").text
    assert (record.band, Marking.objects.count(), patient.access_log.count()) == (None, 0, 1)


def test_a_scan_of_a_sliver_of_the_heart_is_refused(client):
    record = analysed(client, zipped(series(chest(slices=8))))
    assert record.state == "refused" and "covers only 24 mm" in say(record.message)


@pytest.mark.parametrize(
    ("fault", "caveat", "label"),
    [
        ({"slices": 24}, "may miss", "None in the part scanned"),
        ({"noise": 110}, "grainy", "No calcium found"),
        ({"blood": 100}, "contrast dye", "No calcium found"),
    ],
)
def test_a_caveat_goes_wherever_the_score_does(client, client_of, patient, clinician, fault, caveat, label):
    record = analysed(client, zipped(series(chest(**fault))))
    client_of(clinician).post(f"{record.get_absolute_url()}calcium/", {"marks": "{}", "arteries": "on"})
    record.refresh_from_db()
    assert caveat in client.get(record.get_absolute_url()).text and caveat in client.get("/history/").text
    if caveat == "may miss":  # a scan that may be short cannot show that there is no calcium
        assert evidence(patient) == {}
    else:
        assert caveat in evidence(patient)["Coronary artery disease"]
    assert kind_of(record).band_label(record) == label
    beside_plan = [row.figures for row in PatientPlan(patient.pk, plan_of(patient.pk)).conditions]
    assert (caveat in str(beside_plan)) == (record.band is not None)  # "at least 0" tells the plan nothing


@pytest.mark.parametrize(("marks", "score", "band"), [({}, 0, None), ({"lad": DENSE}, 96, Band.BORDERLINE)])
def test_part_of_a_heart_gives_at_least_everywhere(client, client_of, patient, clinician, marks, score, band):
    give_form(patient, calcium_score=450)
    record = analysed(client, zipped(series(calcified(slices=24))))
    marking = client_of(clinician).get(record.get_absolute_url()).context["reading_form"]
    data = marking.initial | {"marks": json.dumps(marks), "arteries": "on", "valve": "on"}
    client_of(clinician).post(f"{record.get_absolute_url()}calcium/", data)
    record.refresh_from_db()

    page = client.get(record.get_absolute_url()).text
    assert f"<td>at least {score}</td>" in page and "below the threshold" not in page and "ECG-gated" in page
    assert f"Artery calcium score at least {score}." in client.get("/history/").text
    published = kind_of(record).published(record).model_dump(mode="json")["scores"]
    assert (published["at_least"], published["band"], published["valve"]["band"]) == (True, band, None)
    assert record.band != Band.LOW and plan_of(patient.pk).band == Band.HIGH
    quantities = [
        entry["resource"]["valueQuantity"]
        for entry in json.loads(client.get("/history/fhir/").getvalue())["entry"]
        if entry["resource"].get("code", {}).get("text", "").startswith("Agatston score:")
    ]
    assert quantities[0]["value"] == score and {each["comparator"] for each in quantities} == {">="}


def test_before_marking_a_clinician_can_only_ask_for_more(client, client_of, clinician, record, mark):
    def review(verdict):
        data = {"verdict": verdict, "note": "Send the rest"}
        return client_of(clinician).post(f"{record.get_absolute_url()}review/", data)

    assert 'value="agree"' not in client_of(clinician).get(record.get_absolute_url()).text
    assert [review(verdict).status_code for verdict in ("agree", "disagree", "more")] == [200, 200, 302]
    assert record.reviews.count() == 1 and "Send the rest" in client.get(record.get_absolute_url()).text
    assert len(work_list.page_of(clinician, {"status": "awaiting"}, None)[1]) == 1
    mark({"lad": DENSE})
    assert review("agree").status_code == 302


def test_an_artery_is_rounded_like_the_total(mark):
    assert mark({"lad": DENSE}, [], "preview/").text.count("<td>96</td><td>96</td>") == 2


def test_only_a_prepared_ct_can_be_marked(client, client_of, patient, clinician):
    give_form(patient, sex="female")
    for other in (analysed(client, dicom()), analysed(client, ct_zip(PatientSex="M"))):
        assert client_of(clinician).post(f"{other.get_absolute_url()}calcium/").status_code == 404


def test_a_list_reads_every_marking_in_one_query(client, record, mark, django_assert_num_queries):
    mark({"lad": DENSE})
    mark({"rca": FAINT})
    analysed(client, zipped(series(chest())))
    records = list(Record.objects.order_by("created_at"))
    with django_assert_num_queries(1):
        marked, unmarked = (kind_of(each).summary(each) for each in prefetched(records))
    assert marked == "Artery calcium score 16." and "no score yet" in unmarked
    assert "scores" not in record.inputs and kind_of(record).published(record).scores.coronary.agatston == 16
