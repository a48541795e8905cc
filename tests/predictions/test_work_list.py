"""The list's order, its filters and its spreadsheet, and reviewing a patient in one action."""

import csv
import io
from datetime import timedelta

import pytest
from django.db.models import F
from django.urls import reverse
from django.utils import timezone

from accounts.models import AccessEntry
from ml.plan.types import Topic
from predictions.desk import closed_steps
from predictions.desk.reviewing import MOST_SHOWN
from predictions.jobs import lifecycle
from predictions.models import Record, Review
from predictions.plan.closing import close_steps
from predictions.plan.stored import plan_of
from predictions.records import kinds
from predictions.records.reviews import add_review
from tests.imaging.scans import give_form
from tests.pages import text_of
from tests.people import WITH_LABS

WELL = {"age": 32, "systolic_bp": 115, "diastolic_bp": 70, "total_cholesterol": 160}
STENT = {"prior_chd": "yes"}
SEVERE = {"systolic_bp": 228, "diastolic_bp": 132}
PREGNANT = {"age": 30, "sex": "female", "pregnant": "yes", "systolic_bp": 168, "diastolic_bp": 112}


@pytest.fixture
def desk(client_of, clinician):
    return client_of(clinician)


@pytest.fixture
def add_patient(make_user, clinician):
    def add(name, *checks, days_ago=0):
        user = make_user(name)
        user.shares.create(clinician=clinician)
        for check in checks:
            when = timezone.now() - timedelta(days_ago)
            give_form(user, when=when, **WITH_LABS | check)
            lifecycle.run(Record, user.records.latest("created_at").pk)
        user.records.update(created_at=F("occurred_at"))
        return user

    return add


def listed(desk, **filters):
    return [row.name for row in desk.get("/patients/", filters).context["rows"]]


def opened(desk, patient):
    """The review form, as the page would send it untouched."""
    initial = desk.get(f"/patients/{patient.pk}/").context["form"].initial
    return {name: initial[name] for name in ("version", "agree")}


def review(desk, patient, **entered):
    return desk.post(f"/patients/{patient.pk}/", opened(desk, patient) | entered)


def test_an_emergency_comes_first_then_today_then_what_is_overdue_and_what_is_soonest(desk, add_patient):
    add_patient("well", WELL)
    add_patient("stent", STENT)
    add_patient("replaced", SEVERE, WELL)
    add_patient("lapsed", STENT, days_ago=500)
    add_patient("severe", SEVERE)
    add_patient("pregnant", PREGNANT)
    assert listed(desk)[:4] == ["Pregnant", "Severe", "Lapsed", "Stent"]
    page = text_of(desk.get("/patients/"))
    assert page.index("Emergency Due") < page.index("Today Due") < page.index("Overdue Due")
    assert "doctor" not in page


def test_filters_find_the_gaps_in_care(desk, add_patient, clinician):
    add_patient("well", WELL)
    add_patient("low", WELL | {"systolic_bp": 85, "diastolic_bp": 55})
    add_patient("untreated", WELL | STENT | {"age": 60, "systolic_bp": 150})
    treated = add_patient("treated", WELL | STENT | {"cholesterol_medication": "yes", "statin": "yes"})
    add_review(treated.records.get(), clinician, verdict="disagree", right_values={"ldl": 120})
    add_patient("lapsed", WELL, days_ago=400)
    fibrillating = add_patient("fibrillating", WELL).records.get()
    diagnosis = {"verdict": "disagree", "note": "AF on your monitor.", "atrial_fibrillation": "yes"}
    desk.post(f"{fibrillating.get_absolute_url()}review/", diagnosis)
    assert listed(desk, gap="above_bp_goal") == listed(desk, gap="lacks_statin") == ["Untreated"]
    assert listed(desk, gap="above_ldl_goal") == ["Treated"]
    assert listed(desk, gap="lacks_anticoagulant") == ["Fibrillating"]
    assert listed(desk, gap="no_recent_reading") == ["Lapsed", "Patient"]


def test_the_spreadsheet_holds_the_filtered_list_as_text_and_is_logged_for_those_in_it(desk, add_patient):
    add_patient("well", WELL)
    stent = add_patient("stent", STENT)
    stent.name = '=HYPERLINK("x");@Łucja'
    stent.save()
    content = desk.get("/patients/download/?band=3").getvalue().decode()
    assert content.startswith("\ufeff")  # by which Excel knows UTF-8
    (row,) = csv.DictReader(io.StringIO(content[1:]))
    assert (row["Name"], row["Band"]) == ("'=HYPERLINK(\"x\");'@Łucja", "High")
    assert row["Due"] == str(plan_of(stent.pk).next_step.due)
    assert list(AccessEntry.objects.values_list("patient", "action")) == [(stent.pk, "listed")]


def test_one_action_reviews_a_patient_sends_one_email_and_opens_the_next(desk, add_patient, mailoutbox):
    first, second = add_patient("severe", WELL, SEVERE), add_patient("stent", STENT)
    assert review(desk, first, close=["blood_pressure"], note="Seen today.").url == f"/patients/{second.pk}/"
    assert sorted(Review.objects.values_list("verdict", "note")) == [("agree", ""), ("agree", "Seen today.")]
    assert Topic.BLOOD_PRESSURE not in [step.key for step in plan_of(first.pk).steps]
    assert review(desk, second, agree=[]).url == "/patients/"
    assert [mail.to for mail in mailoutbox] == [[first.email]]
    assert listed(desk, status="awaiting") == [] and Review.objects.count() == 2


@pytest.mark.parametrize(
    ("closer", "shown"), [("clinician", "closed by Clinician on"), ("patient", "the patient said on")]
)
def test_a_closed_step_is_shown_with_who_closed_it_and_can_be_reopened(
    desk, patient, add_check, mailoutbox, request, closer, shown
):
    add_check(patient, **SEVERE)
    close_steps(patient, request.getfixturevalue(closer), [Topic.BLOOD_PRESSURE], seen_at=timezone.now())
    assert f"Blood pressure: {shown}" in text_of(desk.get(f"/patients/{patient.pk}/"))
    review(desk, patient, agree=[], reopen=[patient.closed_steps.get().pk])
    assert plan_of(patient.pk).next_step.key == Topic.BLOOD_PRESSURE and len(mailoutbox) == 1


def say_seen(client):
    client.post(reverse("step_seen"), {"topic": "blood_pressure", "drawn_at": timezone.now().isoformat()})


@pytest.mark.parametrize("check", [SEVERE, PREGNANT])
def test_an_urgent_step_that_the_patient_closes_awaits_each_clinician(
    desk, add_patient, make_user, client_of, check
):
    review(desk, add_patient("lapsed", STENT, days_ago=500))
    patient, second = add_patient("urgent", check), make_user("second", is_clinician=True)
    patient.shares.create(clinician=second)
    desks = [desk, client_of(second)]
    for each in desks:
        review(each, patient)
    say_seen(client_of(patient))
    assert listed(desk)[0] == "Urgent"
    for each in desks:
        assert listed(each, status="awaiting") == ["Urgent"]
        assert "Urgent step closed The patient said on" in text_of(each.get("/patients/"))
        assert "closed an emergency or same-day step" in text_of(each.get(f"/patients/{patient.pk}/"))
        review(each, patient)
        assert listed(each, status="awaiting") == []


@pytest.mark.parametrize("check", [SEVERE, {"systolic_bp": 165, "diastolic_bp": 100}])
def test_a_closing_that_is_undone_or_could_wait_awaits_nobody(desk, add_patient, client_of, check):
    patient = add_patient("closing", check)
    review(desk, patient)
    say_seen(client_of(patient))
    closed = patient.closed_steps.get()
    if check == SEVERE:
        client_of(patient).post(reverse("step_unseen", args=[closed.pk]))
    assert listed(desk, status="awaiting") == []


def test_the_row_keeps_a_grave_finding_whose_step_is_closed(desk, add_patient, client_of):
    say_seen(client_of(add_patient("severe", SEVERE | {"total_cholesterol": 295, "smoking": "current"})))
    assert "Severe hypertension" in text_of(desk.get("/patients/"))


def test_a_clinicians_closing_and_reopening_are_in_the_access_log(desk, add_patient):
    patient = add_patient("severe", SEVERE)
    review(desk, patient, close=["blood_pressure"])
    assert listed(desk, status="awaiting") == []
    review(desk, patient, reopen=[patient.closed_steps.get().pk])
    logged = patient.access_log.filter(action__endswith="step").values_list("action", flat=True)
    assert list(logged) == ["reopened_step", "closed_step"]


def test_every_topic_has_a_clinical_name():
    assert set(closed_steps.TOPICS) == set(Topic)


def test_it_agrees_only_with_what_the_page_showed(desk, add_patient):
    patient = add_patient("many", *({"weight_kg": 70 + extra} for extra in range(MOST_SHOWN + 1)))
    oldest = patient.records.earliest("occurred_at")
    assert "1 older entry is new to you too" in text_of(desk.get(f"/patients/{patient.pk}/"))
    assert "no longer on this page" in text_of(review(desk, patient, agree=[oldest.pk]))
    review(desk, patient)
    assert Review.objects.count() == MOST_SHOWN and not oldest.reviews.exists()
    assert listed(desk, status="awaiting") == []


def test_it_offers_no_verdict_beside_the_words_no_result(desk, patient, add_check):
    add_check(patient, **PREGNANT)
    page = text_of(desk.get(f"/patients/{patient.pk}/"))
    assert "High No risk estimate Agree" in page and "No result" not in page


def test_the_patient_finds_a_note_on_their_plan_for_a_month(desk, patient, add_check, client_of):
    add_check(patient)
    review(desk, patient, note="Stop the ibuprofen.")
    home = text_of(client_of(patient).get("/"))
    assert "Stop the ibuprofen." in home and "Disputed" not in home
    Review.objects.update(created_at=timezone.now() - timedelta(31))
    assert "Stop the ibuprofen." not in text_of(client_of(patient).get("/"))


def test_a_stale_page_saves_nothing_and_keeps_what_was_typed(desk, patient, add_check):
    add_check(patient, **STENT)
    form = opened(desk, patient) | {"note": "All is well.", "close": ["known_disease"]}
    severe = add_check(patient, **STENT | SEVERE)
    refused = desk.post(f"/patients/{patient.pk}/", form)
    assert "changed after you opened it" in refused.text and "All is well." in refused.text
    assert 'value="known_disease" checked' in refused.text and f'value="{severe.pk}">' in refused.text
    assert not Review.objects.exists() and not patient.closed_steps.exists()
    form["version"] = refused.context["form"]["version"].value()
    assert desk.post(f"/patients/{patient.pk}/", form).status_code == 302


def test_a_follow_up_is_seen_by_the_patient_and_brings_them_back(desk, add_patient, client_of, monkeypatch):
    add_patient("other", WELL | STENT)
    patient, today = add_patient("well", WELL), timezone.localdate()
    assert "Choose a day after today" in text_of(review(desk, patient, follow_up_on=today))
    day = today + timedelta(2)
    review(desk, patient, follow_up_on=day)
    assert f"Follow-up with Clinician: {day.day} {day:%B %Y}" in text_of(client_of(patient).get("/"))
    assert listed(desk, status="awaiting") == ["Other"]
    monkeypatch.setattr(timezone, "localdate", lambda *moment: day)
    assert listed(desk, status="awaiting") == ["Well", "Other"]
    review(desk, patient)
    assert listed(desk, status="awaiting") == ["Other"]


def test_each_clinician_has_their_own_queue_without_their_own_entries(
    desk, patient, clinician, make_user, client_of, add_check
):
    second = make_user("second", is_clinician=True)
    patient.shares.create(clinician=second)
    add_check(clinician, url=f"/patients/{patient.pk}/check/")
    assert listed(desk, status="awaiting") == []
    add_check(patient, age=56)
    review(desk, patient)
    assert listed(desk, status="awaiting") == []
    assert "2 to review" in text_of(client_of(second).get("/patients/"))


def test_a_result_that_comes_after_the_review_awaits_its_own(desk, patient, add_check):
    add_check(patient, run=False, **SEVERE)
    assert opened(desk, patient)["agree"] == []
    review(desk, patient)
    assert listed(desk, status="awaiting") == ["Patient"]


def test_a_kind_that_needs_no_review_awaits_one_only_when_the_plan_turns_urgent(
    desk, patient, add_check, monkeypatch
):
    monkeypatch.setattr(kinds.registered["form"], "needs_review", False)
    add_check(patient, **WELL)
    assert listed(desk, status="awaiting") == []
    urgent = add_check(patient, **SEVERE)
    assert listed(desk, status="awaiting") == ["Patient"] and opened(desk, patient)["agree"] == [
        str(urgent.pk)
    ]
    review(desk, patient)
    assert listed(desk, status="awaiting") == []
