import re
from datetime import timedelta

import pytest
from django.utils import timezone

from predictions.check import pages
from predictions.check.layout import ASKED
from predictions.check.steps.declared import STEPS
from predictions.jobs import lifecycle
from predictions.models import Record
from predictions.plan.stored import plan_of
from tests.first_visit.browsing import SIX, hidden_in, offered
from tests.pages import text_of
from tests.people import MINIMAL, WITH_LABS

PRESSURE = {"systolic_bp": 150, "diastolic_bp": 92}
KNOWN = {"prior_stroke": "no", "short_of_breath": "no"}


@pytest.fixture
def own(client_of, patient):
    return client_of(patient)


def take_step(client, check, key, **answers):
    return client.post(f"/records/{check.pk}/add/{key}/", answers, follow=True)


def test_each_question_is_at_the_start_or_in_one_short_step():
    assert sorted(name for step in STEPS for name in step.names) == sorted(pages.AFTER_THE_START)
    assert max(len(step.names) for step in STEPS) <= 6


@pytest.mark.parametrize(
    ("answers", "first"),
    [
        ({}, ["past-illness", "symptoms", "blood-pressure"]),
        ({"age": 28}, ["symptoms", "blood-pressure"]),
        ({"age": 31, "sex": "female", "pregnant": "yes"}, ["blood-pressure", "symptoms"]),
        (KNOWN | PRESSURE | {"diabetes": "yes"}, ["blood-sugar"]),
        (KNOWN | PRESSURE | {"country": "DE"}, ["cholesterol"]),
        (KNOWN | WITH_LABS | {"country": "US", "egfr": ""}, ["kidneys"]),
        (KNOWN | WITH_LABS | {"country": "US", "statin": ""}, ["cholesterol"]),
    ],
)
def test_the_most_useful_steps_for_this_person_come_first(client, db, answers, first):
    assert offered(client.post("/start/", SIX | answers))[: len(first)] == first


@pytest.mark.parametrize("answers", [{"systolic_bp": 205}, {"age": 15}])
def test_none_is_offered_to_a_child_or_before_care_that_is_due_today(client, db, answers):
    assert offered(client.post("/start/", SIX | answers)) == []


def test_several_steps_leave_one_check_that_states_each_fact_once(own, patient, add_check):
    first = add_check(patient, MINIMAL, run=False)
    take_step(own, first, "blood-pressure", **PRESSURE)
    take_step(own, first, "cholesterol", total_cholesterol=200, hdl=45)  # from the page before the last
    versions = Record.objects.count()
    take_step(own, first, "cholesterol", total_cholesterol=200, hdl=45)
    page = take_step(own, first, "family")
    assert Record.objects.count() == versions

    (check,) = Record.objects.history_of(patient)
    assert page.context["record"] == check and "corrected" not in text_of(page)
    assert check.inputs["answers"] == MINIMAL | PRESSURE | {"total_cholesterol": 200, "hdl": 45}
    assert check.occurred_at == first.occurred_at
    plan_of(patient.pk)
    assert patient.facts.filter(name="weight_kg").count() == 1


def test_a_step_leaves_an_older_reading_its_date(own, patient, add_check):
    old = add_check(patient, MINIMAL, run=False)
    then = timezone.now() - timedelta(days=40)
    old.inputs["dated"]["weight_kg"] = day = str(timezone.localdate(then))
    Record.objects.update(occurred_at=then, inputs=old.inputs)
    check = add_check(patient, MINIMAL, earlier=old, run=False)
    dated = take_step(own, check, "blood-pressure", **PRESSURE).context["record"].inputs["dated"]
    assert (dated["weight_kg"], dated["systolic_bp"]) == (day, str(timezone.localdate()))


@pytest.mark.parametrize("is_overtaken", [False, True])
def test_a_late_step_is_not_backdated_and_its_answers_are_not_lost(own, patient, add_check, is_overtaken):
    check = add_check(patient, MINIMAL, run=False)
    if is_overtaken:
        add_check(patient, MINIMAL, weight_kg=90, run=False)
    else:
        Record.objects.update(occurred_at=timezone.now() - timedelta(days=1))
    assert offered(own.get(check.get_absolute_url())) == []
    page = take_step(own, check, "blood-pressure", systolic_bp=201)
    assert "nothing is saved yet" in text_of(page) and "dangerously high" in text_of(page)
    assert 'action="/check/"' in page.text and page.context["form"]["systolic_bp"].value().text == "201"
    assert not Record.objects.exclude(corrected_by=None).exists()


def test_a_review_stays_in_reach_after_a_step(own, patient, clinician, client_of, add_check):
    check = add_check(patient, MINIMAL)
    client_of(clinician).post(f"/records/{check.pk}/review/", {"verdict": "agree", "note": "Walk more"})
    assert "Walk more" in text_of(take_step(own, check, "symptoms", short_of_breath="no"))


def test_each_person_gets_the_form_that_suits_them(own, patient, clinician, client_of, add_check):
    def asked(response):
        shown, _, folded = response.text.partition("<h2>Everything else")
        return [set(re.findall(r'id="id_(\w+)"', part)) - {"emergency"} for part in (shown, folded)]

    start = [set(pages.AT_THE_START), set()]
    assert asked(own.get("/check/")) == asked(own.post("/check/", {"page": "start"})) == start
    assert asked(client_of(clinician).get(f"/patients/{patient.pk}/check/")) == [set(ASKED), set()]
    add_check(patient, run=False)
    shown, folded = asked(own.get("/check/"))
    assert len(shown) < 8 and shown | folded == set(ASKED)
    assert asked(own.get("/check/?all")) == [set(ASKED), set()]


def test_a_result_says_what_a_step_did_to_its_band(client, own, patient, add_check):
    young = {"age": 30, "smoking": "never"}
    said = "Your added answers moved your band from Low to High."
    first = client.post("/start/", SIX | young)
    step = client.post("/start/questions/", hidden_in(first) | {"step": "past-illness"})
    sent = hidden_in(step, 'class="check"')
    assert "added answers" not in text_of(first) + text_of(client.post("/start/", hidden_in(step)))
    assert said in text_of(client.post("/start/", sent | {"prior_stroke": "yes"}))
    assert "your band is the same" in text_of(client.post("/start/", sent | {"prior_stroke": "no"}))

    take_step(own, add_check(patient, MINIMAL | young), "past-illness", prior_stroke="yes")
    latest = Record.objects.history_of(patient).get()
    lifecycle.run(Record, latest.pk)
    assert said in text_of(own.get(latest.get_absolute_url()))
