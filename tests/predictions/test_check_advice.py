"""Through the real form: a check says what the plan says, at every door."""

import csv
import io
import re

import pytest
from django.core.management import call_command
from pypdf import PdfReader

from ml.wording import render
from predictions.check.kind import CHECK
from predictions.exchange.fhir.export import bundle
from predictions.plan.stored import plan_of
from tests.pages import text_of, unfolded
from tests.people import MINIMAL, WITH_LABS

WELL = WITH_LABS | {"systolic_bp": 115, "diastolic_bp": 72}
WOMAN = {"sex": "female", "height_cm": 165, "weight_kg": 62, "country": "US"}
PREGNANT = WOMAN | {"age": 31, "pregnant": "yes"}
GERMAN_SMOKER = {"age": 52, "country": "DE", "smoking": "current", "systolic_bp": 150, "hdl": 38}
SURVIVOR = {"age": 66, "country": "DE", "prior_heart_attack": "yes"}
MIDWIFE = "Call your midwife or doctor today Today"
PEOPLE = [
    (
        WOMAN | {"age": 38, "total_cholesterol": 285, "hdl": 55},
        "High",
        "Within two weeks .* runs in families",
    ),
    (
        WOMAN | {"age": 42, "systolic_bp": 138, "diastolic_bp": 88},
        "Borderline",
        "blood pressure checked again Within three months .* stage 1 hypertension",
    ),
    (
        WOMAN | {"age": 50, "diabetes": "yes", "systolic_bp": 136, "diastolic_bp": 86},
        "Raised",
        "Within a month .* advise treatment to bring this blood pressure down.* lowers cholesterol",
    ),
    (
        {"age": 45, "country": "DE", "systolic_bp": 175, "diastolic_bp": 115},
        "High",
        "blood pressure Within 3 days",
    ),
    ({"age": 45, "country": "ES", "egfr": 25}, "High", "kidneys Within a week"),
    (GERMAN_SMOKER | {"total_cholesterol": 302}, "High", "cholesterol Within two weeks"),
    (GERMAN_SMOKER | {"total_cholesterol": 367}, "High", "cholesterol Within two weeks"),
    (PREGNANT | {"short_of_breath": "yes"}, "", f"{MIDWIFE} .* bad headache"),
    (PREGNANT | {"systolic_bp": 136, "diastolic_bp": 88, "uacr": 900}, "", f"{MIDWIFE} .* bad headache"),
    (PREGNANT | {"hba1c": 8.5}, "", f"{MIDWIFE} .* bad headache"),
    (
        PREGNANT | {"systolic_bp": 160, "diastolic_bp": 110},
        "High",
        "Go to hospital now, or call emergency services Now",
    ),
    ({"age": 78, "total_cholesterol": None, "hdl": None}, "High", "Have a check-up Within a month"),
    ({"lvef": 30}, "High", "Within a week"),
    ({"calcium_score": 896}, "High", "Within two weeks"),
]


@pytest.fixture
def page_of(client_of, patient):
    return lambda record: unfolded(client_of(patient), record.get_absolute_url())


@pytest.mark.parametrize(("answers", "band", "advice"), PEOPLE)
def test_every_door_gives_the_right_advice(
    client_of, patient, add_check, page_of, tmp_path, answers, band, advice
):
    record = add_check(patient, WELL, **answers)
    page, plan = page_of(record), plan_of(patient.pk)
    assert not band or (f"Heart risk {band}" in page) != plan.next_step.is_emergency
    assert re.search(advice, page)
    assert not re.search("atorvastatin|a statin|mg a day", page.partition("Details for your clinician")[0])

    action, stored = render(plan.next_step.action), CHECK.result_of(record).advice
    assert (record.band, stored.steps[0].within_days) == (plan.band, plan.next_step.within_days)
    assert [step.action for step in stored.steps] == [step.action for step in plan.steps]
    assert CHECK.published(record).next_step.startswith(action)
    assert bundle(patient)["entry"][-2]["resource"]["mitigation"].startswith(action)
    (report,) = PdfReader(io.BytesIO(client_of(patient).get(f"/records/{record.pk}/report/").content)).pages
    assert action in report.extract_text()

    row = predicted(record.inputs["answers"], tmp_path)
    assert (row["band"], row["next_step"]) == ("" if plan.band is None else plan.band.slug, action)


def test_urgent_advice_names_its_deadline_once_and_comes_before_routine_reasons(patient, add_check):
    record = add_check(patient, WELL, age=66, smoking="current", systolic_bp=186, diastolic_bp=112)
    said = CHECK.published(record).next_step
    assert "today. Today" not in said
    assert said.index("Call emergency services") < said.index("guidelines advise treatment")


def predicted(answers, folder):
    (folder / "in.csv").write_text(f"{','.join(answers)}\n{','.join(map(str, answers.values()))}\n")
    call_command("predict", folder / "in.csv", stdout=(out := io.StringIO()), stderr=io.StringIO())
    (row,) = csv.DictReader(out.getvalue().splitlines())
    return row


def test_hospital_now_waits_for_neither_the_worker_nor_a_valid_form(client_of, patient, add_check, page_of):
    answers = WELL | PREGNANT | {"systolic_bp": 162, "diastolic_bp": 100}
    assert "Go to hospital now, or call emergency services Call 112" in page_of(
        add_check(patient, answers, run=False)
    )
    assert "Go to hospital now" in text_of(client_of(patient).post("/check/", answers | {"hdl": "?"}))


def test_no_score_is_not_claimed_while_our_model_may_give_one(patient, add_check, page_of):
    assert "No score here fits" not in page_of(add_check(patient, MINIMAL, run=False))


@pytest.mark.parametrize(
    "answers", [{"prior_heart_attack": "yes"}, {"systolic_bp": 175, "diastolic_bp": 115}]
)
def test_no_comparison_reassures_against_the_check(patient, add_check, page_of, answers):
    record = add_check(patient, WELL, age=70, self_rated_health=1, **answers)
    estimate = CHECK.result_of(record).explained
    assert estimate.value < estimate.peers
    assert "the average for" not in page_of(record)


def test_nor_against_the_rest_of_the_plan(patient, add_check, page_of):
    record = add_check(patient, WELL, age=45, self_rated_health=1, weight_kg=72, systolic_bp=105, hdl=70)
    assert "lower than the average" in page_of(record)
    assert "It is a guide, not a test" in page_of(record)
    add_check(patient, MINIMAL, lvef=30)
    assert "the average for" not in page_of(record)
    assert "It is a guide, not a test" not in page_of(record)
    assert "Heart risk Low" in page_of(record)


def test_smart2_is_the_number_after_a_heart_attack(patient, add_check, page_of):
    without = add_check(patient, WELL, **SURVIVOR)
    assert "we need a high-sensitivity CRP blood test and the years since" in page_of(without)
    record = add_check(patient, WELL, **SURVIVOR, hs_crp=2, years_since_first_event=5)
    risk = record.result["scores"]["smart2_10y"]["value"]
    assert re.search(f"Heart attack or stroke {risk:.1%} in ten years .* constant of 0.2107", page_of(record))
    assert CHECK.published(record).heart_attack_or_stroke == "smart2_10y"
    assert "SMART2" not in page_of(add_check(patient, WELL))


def test_a_calcium_score_gives_its_percentile_and_risk(patient, add_check, page_of):
    record = add_check(patient, WELL, calcium_score=400, race_ethnicity="white", family_heart_attack="no")
    risk, page = record.result["scores"]["mesa_chd_10y"]["value"], page_of(record)
    assert f"other coronary event {risk:.1%} in ten years" in page
    assert "is higher than that of 90–100 in 100 people" in page


def test_the_new_inputs_reach_the_page_and_fhir(patient, add_check, page_of):
    given = {"lpa": 80, "lpa_unit": "mg/dL", "triglycerides": 150, "valve_grade": "mild", "hiv": "yes"}
    page = page_of(add_check(patient, WELL, calcium_score=12, **given))
    for shown in (
        "Lipoprotein(a)80 mg/dL",
        "LDL cholesterol (Sampson)128 mg/dL",
        "HIV. Lipoprotein(a): raised.",
    ):
        assert shown in page
    resources = [entry["resource"] for entry in bundle(patient)["entry"]]
    found = {each["code"]["text"]: each for each in resources if each["resourceType"] == "Observation"}
    lpa = found["Lipoprotein(a)"]
    assert (
        lpa["code"]["coding"][0]["code"],
        lpa["valueQuantity"]["value"],
        lpa["valueQuantity"]["code"],
    ) == ("10835-7", 80, "mg/dL")
    assert found["Coronary calcium score"]["valueQuantity"]["value"] == 12
    assert [found[name]["valueCodeableConcept"]["text"] for name in ("Valve disease", "HIV")] == [
        "Mild",
        "Yes",
    ]


@pytest.mark.parametrize("waist", [None, 70])
def test_a_bmi_of_21_6_is_nothing_to_change(patient, add_check, page_of, waist):
    page = page_of(add_check(patient, WELL, weight_kg=68.5, waist_cm=waist))
    assert not re.search("light for your height|Low weight for height|Weight and waist", page)
