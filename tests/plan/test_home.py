import io
import re

import pytest
from django.utils import timezone
from pypdf import PdfReader

from accounts.models import Action
from ml.plan.types import Topic
from predictions.jobs import lifecycle
from predictions.models import Record
from predictions.plan.patient_presenter import TOPICS
from tests.imaging import scans
from tests.ml.readers.recordings import dicom, fibrillating, group, heartbeats
from tests.ml.readers.synthetic import zipped
from tests.pages import text_of
from tests.plan.doors import api_plan, assert_all_agree, pdf_text
from tests.predictions.test_form import backdate

PREGNANT = {"sex": "female", "age": 32, "pregnant": "yes"}
EVERYTHING = (
    {
        "age": 68,
        "weight_kg": 135,
        "smoking": "current",
        "diabetes": "yes",
        "systolic_bp": 190,
        "diastolic_bp": 122,
        "pulse": 130,
        "total_cholesterol": 330,
        "egfr": 25,
        "uacr": 900,
        "hba1c": 11,
    }
    | dict.fromkeys(
        ("prior_heart_attack", "prior_stroke", "prior_heart_failure", "short_of_breath", "family_history"),
        "yes",
    )
    | dict.fromkeys(("chest_pain_ever", "chest_pain_exertional", "chest_pain_severe_30min"), "yes")
)


def racing(**tags):
    today = timezone.localdate().strftime("%Y%m%d")
    return dicom(group(heartbeats((0.33,))), StudyDate=today, **tags)


def seen_form(client):
    """That of the next step, as the page has it now."""
    page = client.get("/").text
    return {name: re.search(f'name="{name}" value="(.*?)"', page)[1] for name in ("topic", "drawn_at")}


def test_a_good_form_does_not_hide_three_bad_tests(shared, client, client_of, patient, clinician, add_check):
    ecg = shared / "data/ptbxl/records100/00000"
    tests = [
        scans.analysed(client, (shared / "data/cine_dicom/ge_SCD0000101.zip").read_bytes()),
        scans.analysed(client, *(path.read_bytes() for path in sorted(ecg.glob("00321_lr.*")))),
    ]
    for record in tests:
        client_of(clinician).post(f"{record.get_absolute_url()}review/", {"verdict": "agree"})
    good = {
        "age": 61,
        "sex": "female",
        "height_cm": 165,
        "weight_kg": 60,
        "systolic_bp": 118,
        "diastolic_bp": 74,
    }
    check = add_check(patient, **good, hdl=65, calcium_score=896)

    plan = assert_all_agree(client_of, patient, clinician)
    assert (plan["band"], plan["within_days"] <= 7) == ("high", True)
    assert {str(each.pk) for each in [*tests, check]} <= {each["record_id"] for each in plan["reasons"]}
    assert {each["key"] for each in plan["conditions"] if each["status"] == "found"} == {
        "cardiomyopathy",
        "arrhythmia",
        "coronary",
    }
    assert "Not yet checked" not in text_of(client.get("/"))
    assert "is more urgent than this result alone" in text_of(client.get(check.get_absolute_url()))


def test_a_newcomer_is_asked_to_start_and_told_of_no_risk(client, patient):
    home = text_of(client.get("/"))
    assert "Start with a heart check" in home and "risk" not in home
    assert api_plan(patient)["band"] is None


def test_with_only_a_scan_each_reason_links_to_it_and_is_marked(client, client_of, patient, clinician):
    record = scans.analysed(client, dicom(group(fibrillating())))
    assert_all_agree(client_of, patient, clinician)
    page = client.get("/")
    assert "atrial fibrillation. ECG, 16 March 2024 Not yet checked by a clinician" in text_of(page)
    assert f'<a href="{record.get_absolute_url()}">ECG, 16 March 2024</a>' in page.text
    assert "Heart valve problem Not assessed" in text_of(page) and "Your numbers" not in text_of(page)
    assert "more urgent" not in text_of(client.get(record.get_absolute_url()))


def test_a_pending_check_already_gives_its_step_and_the_page_reloads_once(client, patient, add_check):
    record = add_check(patient, run=False, systolic_bp=165)
    home = text_of(client.get("/"))
    assert "still working on one result" in home and "See a doctor about your blood pressure" in home
    assert client.get("/?waiting=1", headers={"HX-Request": "true"}).status_code == 204
    lifecycle.run(Record, record.pk)
    assert client.get("/?waiting=1", headers={"HX-Request": "true"})["HX-Refresh"] == "true"


def test_an_emergency_comes_before_every_other_step_for_today(
    client, client_of, patient, clinician, add_check
):
    add_check(patient, **PREGNANT, systolic_bp=186, diastolic_bp=122, pulse=130)
    assert assert_all_agree(client_of, patient, clinician)["steps"][0]["is_emergency"]
    home = text_of(client.get("/"))
    assert "Your plan Emergency Go to hospital now, or call emergency services Call 112" in home
    assert "next ten years" not in home and "LDL" not in home


def test_numbers_and_targets_are_in_the_persons_own_units(client, patient, add_check):
    units = {"total_cholesterol_unit": "mmol/L", "hdl_unit": "mmol/L", "hba1c_unit": "mmol/mol"}
    stones = {"weight_kg_unit": "st", "weight_kg": 14, "weight_kg_part": 3}
    add_check(patient, **units, **stones, total_cholesterol=6.25, hdl=1.1, hba1c=44, country="GB")
    home = text_of(client.get("/"))
    assert "Weight 14 st 3 lb Above your target. Target: under 12 st 7 lb." in home
    assert "HbA1c 44 mmol/mol In the range called prediabetes." in home
    assert "Target: under 2.6 mmol/L." in home
    assert "Total cholesterol, latest: 6.25 mmol/L" in text_of(client.get("/trends/"))


def test_a_step_that_a_doctor_has_seen_closes_once_and_can_be_undone(client, patient, add_check):
    add_check(patient, systolic_bp=165)
    before, form = api_plan(patient), seen_form(client)
    for _ in range(2):
        client.post("/plan/seen/", form)
    after = api_plan(patient)
    assert after["band"] == before["band"] and after["next_step"] != before["next_step"]
    assert "Seen by a doctor Your blood pressure You said so" in text_of(client.get("/"))
    client.post(f"/plan/seen/{patient.closed_steps.get().pk}/undo/")
    assert api_plan(patient) == before


def test_an_old_page_cannot_close_a_newer_reading(client, patient, add_check):
    add_check(patient, systolic_bp=165)
    form = seen_form(client)
    add_check(patient, systolic_bp=200)
    assert "Something new has come in" in text_of(client.post("/plan/seen/", form, follow=True))
    assert api_plan(patient)["within_days"] == 0


def test_a_patient_cannot_undo_what_a_clinician_closed(client, patient):
    closed = patient.closed_steps.create(topic=Topic.ECG, clinician_name="Dr Who")
    assert client.post(f"/plan/seen/{closed.pk}/undo/").status_code == 404


def test_every_topic_has_a_name():
    assert set(TOPICS) == set(Topic)


def test_the_fullest_plan_is_one_page_that_can_be_read(client, client_of, patient, clinician, add_check):
    add_check(patient, **EVERYTHING, lvef=25, valve_grade="severe", calcium_score=1200)
    scans.analysed(client, dicom(group(fibrillating())))
    scans.analysed(client, racing())
    assert len(assert_all_agree(client_of, patient, clinician)["steps"]) >= 12

    sizes = []
    (page,) = PdfReader(io.BytesIO(client.get("/plan/pdf/").content)).pages
    page.extract_text(
        visitor_text=lambda text, matrix, _, font, size: text.strip() and sizes.append(size * matrix[0])
    )
    assert min(sizes) >= 6


def test_a_clinicians_reading_is_logged_and_only_they_get_medicines(client_of, patient, clinician, add_check):
    add_check(patient, diabetes="yes")
    assert api_plan(patient)["for_clinician"] is api_plan(clinician)["for_clinician"] is None
    assert api_plan(clinician, patient)["for_clinician"]["statin"]["verdict"] == "recommended"
    assert "statin" not in pdf_text(client_of(clinician), f"/patients/{patient.pk}/plan/pdf/").lower()
    assert set(patient.access_log.values_list("action", flat=True)) == {
        Action.OPENED_HISTORY,
        Action.EXPORTED_HISTORY,
    }


def test_a_record_says_so_only_when_the_plan_is_more_urgent(client, client_of, patient, clinician, add_check):
    worst, mild = add_check(patient, systolic_bp=190), add_check(patient, systolic_bp=145)
    assert not any("more urgent" in text_of(client.get(each.get_absolute_url())) for each in (worst, mild))
    scans.analysed(client, racing())
    assert "Call emergency services now" in text_of(client.get(mild.get_absolute_url()))
    assert "Read this ECG now" in text_of(client_of(clinician).get(mild.get_absolute_url()))


@pytest.mark.parametrize("later", [False, True], ids=["an old normal one", "a later normal one"])
def test_a_disc_leads_with_its_most_urgent_exam_and_lists_all(client, later):
    other = {"SOPInstanceUID": "2.25.41", "StudyInstanceUID": "2.25.40"}
    normal = (
        dicom(StudyDate=timezone.localdate().strftime("%Y%m%d"), StudyTime="000100") if later else dicom()
    )
    files = {"a": normal, "b": racing(StudyTime="000000", **other)}
    upload = scans.upload(client, zipped(files))
    scans.work()

    page = client.get(upload.get_absolute_url())
    assert [row.record.result["emergencies"] for row in page.context["rows"]] == [["fast"], []]
    assert text_of(page).index("Call emergency services now") < text_of(page).index("Added to the history")


def test_an_old_check_dates_its_advice_and_raises_no_alarm(client, patient, add_check):
    check = add_check(patient, **PREGNANT, systolic_bp=168, diastolic_bp=112)
    assert "Go to hospital now, or call emergency services Call 112" in text_of(
        client.get(check.get_absolute_url())
    )
    backdate(check, 400)
    page = text_of(client.get(check.get_absolute_url()))
    assert "This is the advice that was given on" in page and "Go to hospital now" not in page


def test_the_pdf_gives_a_doctor_the_figures_behind_its_words(client, patient, add_check):
    add_check(patient, lvef=30, calcium_score=896)
    assert re.search(r"fraction.*: 30%\. .*alcium score.*: 896", pdf_text(client))


def test_a_reason_is_given_once_with_one_link_for_a_days_checks(client, patient, add_check):
    first = add_check(patient, systolic_bp=175, diastolic_bp=115, hba1c=5.4)
    assert text_of(client.get("/")).count("the bottom number is 110 or more") == 1
    add_check(patient, earlier=first.pk, systolic_bp=176, diastolic_bp=115, hba1c=5.4)
    links = client.get("/").context["shown"].risks[0].source.links
    assert len(links) == 1 and links[0].url != first.get_absolute_url()
