from datetime import date, timedelta

import pytest
from django.utils import timezone

from ml.band import Band
from ml.plan.types import Topic
from predictions.models import Fact
from predictions.plan.closing import close_steps
from predictions.plan.facts import facts_of
from predictions.plan.stored import plan_of
from tests.pages import text_of
from tests.predictions.test_form import backdate


@pytest.mark.parametrize("run", [False, True])
def test_a_check_drives_the_plan_with_or_without_its_job(patient, add_check, run):
    check = add_check(patient, run=run, systolic_bp=175, diastolic_bp=115)
    plan = plan_of(patient.pk)
    assert (plan.band, plan.next_step.record_ids) == (Band.HIGH, [str(check.pk)])
    assert not any(reason.unchecked for reason in plan.reasons)
    assert (facts_of(patient.pk).get(name="heart_death_10y").number is not None) == run


def standing(patient, name):
    fact = plan_of(patient.pk).facts[name]
    return fact.value, fact.at.date()


def test_an_unchanged_half_of_a_new_reading_is_new_too(patient, add_check):
    first = add_check(patient, systolic_bp=152)
    backdate(first, 200)
    second = add_check(patient, earlier=first, systolic_bp=138, total_cholesterol=180)
    today = timezone.localdate()
    assert standing(patient, "blood_pressure") == ((138, 80), today)
    assert standing(patient, "hdl") == (45, today)
    assert set(second.inputs["carried"]) == {"weight_kg", "egfr"}


def test_correcting_creatinine_keeps_a_typed_egfr(patient, add_check):
    wrong = add_check(patient, egfr=50, creatinine=6.1)
    backdate(wrong, 30)
    right = add_check(patient, url=f"/records/{wrong.pk}/correct/", egfr=50, creatinine=1.6)
    assert right.inputs["answers"]["egfr"] == standing(patient, "egfr")[0] == 50


@pytest.mark.parametrize("days", [0, 300])
def test_a_new_creatinine_takes_an_old_egfrs_place_as_the_form_says(client_of, patient, add_check, days):
    first = add_check(patient, egfr=50, creatinine=1.6)
    backdate(first, days)
    assert "we work out a new eGFR in its place" in text_of(client_of(patient).get("/check/"))
    second = add_check(patient, earlier=first, egfr=50, creatinine=0.8)
    assert second.result["derived"]["egfr"] > 90
    assert second.band == plan_of(patient.pk).band == Band.BORDERLINE


def test_deleting_a_check_keeps_the_readings_that_a_later_one_holds(patient, add_check):
    first = add_check(patient, total_cholesterol=340)
    then = date.fromisoformat(backdate(first, 200))
    add_check(patient, earlier=first, total_cholesterol=340)
    due = plan_of(patient.pk).next_step.due
    first.delete()
    assert standing(patient, "total_cholesterol") == (340, then)
    assert plan_of(patient.pk).next_step.due == due


def test_a_repeated_reading_reopens_no_closed_step_but_a_new_one_does(patient, add_check):
    def is_open():
        return Topic.BLOOD_PRESSURE in [step.key for step in plan_of(patient.pk).steps]

    young = {"age": 35, "country": "GB", "systolic_bp": 165}
    first = add_check(patient, **young)
    close_steps(patient, patient, [Topic.BLOOD_PRESSURE], seen_at=timezone.now())
    add_check(patient, earlier=first, **young)
    assert not is_open()
    add_check(patient, earlier=first, systolic_bp_again="on", **young)
    assert is_open()


def test_a_change_of_unit_is_no_change(client_of, patient, add_check):
    first = add_check(patient)
    backdate(first, 100)
    converted = {
        "weight_kg": 176,
        "weight_kg_unit": "lb",
        "total_cholesterol": 5.2,
        "total_cholesterol_unit": "mmol/L",
    }
    converted |= {"height_cm": 5, "height_cm_unit": "ft", "height_cm_part": 10}
    second = add_check(patient, earlier=first, **converted)
    assert {"weight_kg", "total_cholesterol"} <= set(second.inputs["carried"])
    rows = client_of(patient).get(f"/records/{second.pk}/detail/changes/").context["changes"].rows
    assert {row.what for row in rows}.isdisjoint({"Weight", "Height", "Total cholesterol"})


def test_a_hidden_question_ends_its_earlier_answer(patient, add_check):
    add_check(patient, diabetes="yes", diabetes_type_1="yes")
    add_check(patient)
    assert "diabetes_type_1" not in plan_of(patient.pk).facts


def test_the_next_form_offers_what_was_reported_anywhere_and_nothing_that_a_model_found(
    client_of, patient, add_check
):
    check = add_check(patient, lvef=60)
    backdate(check, 100)
    at, where = timezone.now() - timedelta(days=10), {"patient": patient, "record": check}
    facts_of(patient.pk).bulk_create(
        [
            Fact(
                name="weight_kg", number=90.7, unit="lb", standing="reported", at=at, entered_at=at, **where
            ),
            Fact(name="lvef", number=30, standing="found", at=at, entered_at=at, **where),
        ]
    )
    form = client_of(patient).get("/check/").context["form"]
    assert (form["weight_kg"].value()[:2], form["lvef"].value()) == (("199.96", "lb"), None)
    later = add_check(patient, earlier=check, weight_kg="199.96", weight_kg_unit="lb")
    assert later.inputs["dated"]["weight_kg"] == timezone.localdate(at).isoformat()
