"""An echo's gallery and its report's findings, from the upload to the plan."""

from datetime import date
from io import BytesIO

from django.urls import reverse
from fhir.resources.R4B.bundle import Bundle
from PIL import Image

from accounts import tokens
from accounts.models import Action
from imaging.echo import clips
from imaging.models import Upload
from ml.band import Band
from ml.plan.types import Status
from predictions.check.standing_answers import draft_for
from predictions.exchange.fhir.export import bundle
from predictions.files import file_store
from predictions.models import Record, SeenVersion
from predictions.plan.facts import facts_of
from predictions.plan.stored import plan_of
from tests.files import stored
from tests.imaging.scans import analysed, echo_zip, give_form, upload, work
from tests.pages import text_of


def enter(client, record, **findings):
    return client.post(reverse("echo_findings", args=[record.pk]), findings)


def page(client, record):
    return text_of(client.get(record.get_absolute_url()))


def stated(patient):
    return {fact.name: fact.choice or fact.number for fact in facts_of(patient.pk)}


def statuses(patient):
    return {condition.key: condition.status for condition in plan_of(patient.pk).conditions}


def from_api(client, patient, record):
    headers = {"Authorization": f"Bearer {tokens.issue(patient, str(patient.tokens.count()))}"}
    return client.get(reverse("api:record", args=[record.pk]), headers=headers).json()


def observations(patient):
    Bundle.model_validate(bundle(patient))
    resources = (entry["resource"] for entry in bundle(patient)["entry"])
    return {each["code"]["text"]: each for each in resources if each["resourceType"] == "Observation"}


def test_a_disc_is_one_entry_that_plays_and_assesses_nothing(client, patient):
    record = analysed(client, echo_zip())
    assert Record.objects.get() == record and "1 clip, 1 still." in page(client, record)
    assert "not de-identified" not in page(client, record)
    assert set(statuses(patient).values()) == {Status.NOT_ASSESSED} and not observations(patient)

    frames = clips.jpeg_frames(record, 1)
    assert [Image.open(BytesIO(frame)).size for frame in frames] == [(96, 96)] * 6
    assert clips.frame_times_ms(record, 1) == (0, 40, 80, 120, 160, 200)
    assert clips.frame_times_ms(record, 2) is None
    assert frames[-1] in client.get(reverse("echo_clip", args=[record.pk, 1])).getvalue()
    assert client.get(reverse("echo_clip", args=[record.pk, 3])).status_code == 404

    assert record.study.size == sum(map(file_store.size, file_store.held_files(record.pk)))
    client.post(reverse("record_delete", args=[record.pk]))
    assert stored() == []


def test_the_pages_say_when_a_name_may_show_or_the_organ_is_unknown(client):
    record = analysed(client, echo_zip(SequenceOfUltrasoundRegions=None, BodyPartExamined=None))
    for words in ("May show a name", "not de-identified", "may not be an ultrasound of the heart"):
        assert words in page(client, record)
    export = client.post(reverse("dicom_export", args=[record.pk]), follow=True)
    assert "not de-identified" in text_of(export)


def test_a_discs_report_counts_once_the_scan_is_confirmed_and_until_it_is_removed(client, patient):
    give_form(patient, sex="male")
    record = analysed(client, echo_zip(with_report=True))
    assert "aortic_stenosis" not in stated(patient) and enter(client, record, lvef="60").status_code == 404
    client.post(reverse("scan_confirm", args=[record.pk]))
    work()
    assert stated(patient).items() >= {"lvef": 38, "aortic_stenosis": "severe"}.items()
    assert (plan_of(patient.pk).band, statuses(patient)["valve"]) == (Band.HIGH, Status.FOUND)
    assert "From the report on the disc" in page(client, record)

    enter(client, record, lvef="38", aortic_stenosis="moderate")
    sources = {
        name: each["source"] for name, each in from_api(client, patient, record)["result"]["report"].items()
    }
    assert sources == {
        "lvef": "From the report on the disc",
        "aortic_stenosis": "Entered by the patient",
    }

    client.post(reverse("echo_findings_remove", args=[record.pk]))
    assert statuses(patient)["valve"] == statuses(patient)["cardiomyopathy"] == Status.NOT_ASSESSED


def test_entered_findings_are_facts_of_the_exams_day_and_name_their_author(
    client, client_of, patient, clinician
):
    record, doctor = analysed(client, echo_zip()), client_of(clinician)
    typed = {
        "lvef": "40 - 45%",
        "septum_mm": "1,15",
        "septum_mm_unit": "cm",
        "mitral_regurgitation": "moderate",
    }
    enter(doctor, record, **typed, others_are_normal="on", version=0)
    facts = stated(patient)
    assert (facts["lvef"], facts["septum_mm"], facts["aortic_stenosis"], len(facts)) == (
        42.5,
        11.5,
        "none",
        10,
    )
    assert {fact.at.date() for fact in facts_of(patient.pk)} == {date(2024, 3, 5)}
    assert plan_of(patient.pk).band == Band.RAISED
    for words in ("Entered by Clinician", "40–45%", "1.15 cm"):
        assert words in page(client, record)
    assert patient.access_log.filter(action=Action.ADDED).count() == 1
    assert from_api(client, patient, record)["answers"] == facts
    fraction = observations(patient)["Ejection fraction"]
    assert (fraction["valueQuantity"]["value"], fraction["effectiveDateTime"]) == (42.5, "2024-03-05")
    assert "40–45%" in fraction["method"]["text"]
    assert observations(patient)["Mitral regurgitation"]["valueCodeableConcept"] == {"text": "Moderate"}

    assert "Someone changed these findings" in text_of(enter(client, record, lvef="60", version=0))
    for wrong in (
        {"lvef": "60-55"},
        {"lvef": "20-70"},
        {"lvef": "55-"},
        {"lvef": "0.55"},
        {"septum_mm": "1.1"},
    ):
        assert enter(client, record, **wrong).context["form"].errors.keys() == wrong.keys()
    assert stated(patient) == facts

    SeenVersion.objects.create(record=record, clinician=clinician, version=record.version)
    enter(client, record, lvef="35")
    assert stated(patient) == {"lvef": 35} and not SeenVersion.objects.exists()


def test_a_heart_check_does_not_repeat_one_valves_grade_for_them_all(client, patient):
    analysed(client, echo_zip(with_report=True))
    assert draft_for(patient.pk, None).answers == {"lvef": 38}


def test_an_undated_scan_needs_a_date_so_that_it_cannot_replace_a_newer_one(client, patient):
    analysed(client, echo_zip(with_report=True))
    undated = analysed(client, echo_zip(StudyDate=None))
    assert "Give the date of the scan." in text_of(enter(client, undated, aortic_stenosis="mild"))
    enter(client, undated, aortic_stenosis="mild", scanned_on="2019-06-01")
    assert plan_of(patient.pk).facts["valve_grade"].value == "severe"
    assert "1 June 2019" in page(client, undated) and "carries no date" not in page(client, undated)


def test_a_report_that_comes_after_its_clips_joins_them(client, patient):
    record = analysed(client, echo_zip())
    enter(client, record, lvef="45")

    def send_again():
        upload(client, echo_zip(with_report=True))
        work()
        return text_of(client.get(Upload.objects.latest("created_at").get_absolute_url()))

    assert "We added its findings" in send_again()
    assert Record.objects.get() == record and plan_of(patient.pk).band == Band.HIGH
    assert stated(patient).items() >= {"lvef": 45, "aortic_stenosis": "severe"}.items()
    assert "From the report on the disc" in page(client, record)
    assert "We added its findings" not in send_again()
