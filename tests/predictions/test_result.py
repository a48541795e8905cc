import io
import re
from datetime import timedelta

import pytest
from django.utils import timezone
from hypothesis import given
from hypothesis import strategies as st
from pypdf import PdfReader

from predictions.jobs import lifecycle
from predictions.models import Record, State
from predictions.plan import trends
from predictions.plan.scores import percent
from tests.ml.risk.strategies import ANYONE
from tests.pages import text_of, unfolded
from tests.people import MINIMAL, WITH_LABS, assess


@pytest.fixture
def result_page(client_of, patient, add_check):
    def read(base=WITH_LABS, **changes):
        return unfolded(client_of(patient), add_check(patient, base, **changes).get_absolute_url())

    return read


def test_guideline_scores_show_at_once_and_the_models_follows(client_of, patient, add_check):
    client, record = client_of(patient), add_check(patient, run=False)
    page = unfolded(client, record.get_absolute_url())
    assert "Heart risk Borderline" in page
    assert "Heart attack or stroke 3.3% in ten years" in page
    assert "Death from heart disease Working it out" in page
    assert "HX-Retarget" not in client.get(f"/records/{record.pk}/status/")

    lifecycle.run(Record, record.pk)
    record.refresh_from_db()
    arrived = client.get(f"/records/{record.pk}/status/")
    assert arrived["HX-Retarget"] == "#record"
    page = unfolded(client, record.get_absolute_url())
    assert f"Death from heart disease {record.result['heart_death']['value']:.1%} in ten years" in page
    assert "Heart risk Borderline" in text_of(arrived)
    assert (record.model_version.split()[0], len(record.model_checksum)) == ("heart_death", 64)


def test_a_result_gives_one_message_and_its_detail_says_why_figures_differ(client_of, patient, add_check):
    client, address = client_of(patient), add_check(patient, self_rated_health=1).get_absolute_url()
    page = text_of(client.get(address))
    assert "Heart risk Borderline" in page and "Something adds to your heart risk" in page
    assert not any(figure in page for figure in ("in ten years", "Heart age", "the average"))
    detail = unfolded(client, address)
    assert "they can seem to disagree" in detail and "Heart age" in detail
    assert "lower than the average" not in detail and "close to the average" not in detail


def test_no_band_shows_while_the_model_could_still_raise_it(result_page):
    assert "Heart risk" not in result_page(MINIMAL, age=78, smoking="current", run=False)


@pytest.mark.parametrize(
    ("change", "band", "step"),
    [
        ({"age": 35}, "Low", "heart check again Within a year"),
        ({"age": 35, "smoking": "current"}, "Borderline", "stop smoking Within a month"),
        ({"age": 35, "irregular_pulse": "yes"}, "Low", "Within two weeks"),
        ({"chest_pain_exertional": "yes"}, "Raised", "chest pain Within 3 days"),
        ({"chest_pain_exertional": "yes", "prior_stroke": "yes"}, "High", "chest pain Within 3 days"),
        ({"prior_heart_attack": "yes"}, "High", "reviewed Within a month"),
        ({"total_cholesterol": 340}, "High", "about your cholesterol"),
        ({"egfr": 55}, "Raised", "about your kidneys"),
        ({"age": 84}, "High", "Within a month"),
        ({"prior_heart_attack": "yes", "total_cholesterol": 340}, "High", "cholesterol Within two weeks"),
        ({"age": 35, "smoking": "current", "chest_pain_severe_30min": "yes"}, "Borderline", "Within a week"),
        ({"age": 30, "systolic_bp": 178, "diastolic_bp": 118}, "High", "Within 3 days"),
        ({"age": 25, "diabetes": "yes", "hba1c": 13}, "Borderline", "Within 3 days"),
        ({"age": 26, "weight_kg": 150}, "Low", "help with your weight"),
        ({"age": 24, "weight_kg": 45}, "Low", "very light for your height"),
        ({"age": 25, "total_cholesterol": 305}, "High", "about your cholesterol"),
        ({"systolic_bp": 215}, "High", "call a doctor today"),
        (
            {"age": 30, "sex": "female", "pregnant": "yes", "systolic_bp": 145},
            "At least borderline",
            "midwife",
        ),
    ],
)
def test_one_band_and_the_next_step_that_follows_from_its_reason(result_page, change, band, step):
    page = result_page(WITH_LABS | {"systolic_bp": 120, "diastolic_bp": 75}, **change)
    assert f"Heart risk {band}" in page
    assert step in page.partition("Why this band")[0]


@pytest.mark.parametrize("others", [{}, {"age": 16}, {"sex": "female", "pregnant": "yes"}, {"run": False}])
def test_a_dangerous_blood_pressure_is_warned_of_whatever_else_holds(result_page, others):
    assert "dangerously high" in result_page(systolic_bp=180, **others)


@pytest.mark.parametrize(
    ("change", "reason"),
    [({"age": 19}, "aged 20 or over"), ({"sex": "female", "pregnant": "yes"}, "pregnancy")],
)
def test_where_nothing_applies_there_is_no_number(result_page, change, reason):
    page = result_page(**change)
    assert reason in page
    assert "%" not in page
    assert Record.objects.get().state == State.REFUSED


def test_without_a_guideline_score_the_page_says_which_test_would_give_one(result_page):
    page = result_page(total_cholesterol=None, hdl=None, country="FR")
    assert "Heart attack or stroke No number To give this number we need a cholesterol blood test" in page
    assert "kidney blood test" in result_page(egfr=None, country="US")


def test_a_medicine_is_never_a_cause(result_page):
    for told in ("yes", "no"):
        why = result_page(bp_medication="yes", statin="yes", told_high_bp=told).partition(
            "Things you can change"
        )[2]
        effects = why.partition("These show how")[0]
        assert "Raises it" in effects
        assert ("history of high blood pressure" in effects) == (told == "yes")
        assert "medicine" not in effects.lower()
        assert "statin" not in effects.lower()


@given(
    ANYONE,
    st.sampled_from(
        ["irregular_pulse", "chest_pain_exertional", "chest_pain_severe_30min", "short_of_breath"]
    ),
)
def test_one_more_symptom_never_makes_the_next_step_less_urgent(answers, symptom):
    before, after = (
        assess(answers, pregnant="no", **{symptom: said}).advice.steps[0] for said in ("no", "yes")
    )
    assert after.within_days <= before.within_days


@pytest.mark.parametrize("condition", ["statin", "bp_medication", "diabetes", "prior_heart_failure"])
def test_in_pregnancy_a_condition_or_medicine_goes_to_the_midwife(result_page, condition):
    page = result_page(age=32, sex="female", pregnant="yes", **{condition: "yes"})
    assert "Call your midwife or doctor today" in page
    assert "keep taking" not in page.lower()


def test_a_range_for_a_missing_test_is_shown_only_if_it_holds_the_estimate(result_page):
    assert "A usual result would put" in result_page()
    ill = {
        "age": 35,
        "weight_kg": 115,
        "smoking": "current",
        "diabetes": "yes",
        "systolic_bp": 175,
        "hba1c": 12,
    }
    ill |= {
        "diastolic_bp": 112,
        "total_cholesterol": 280,
        "hdl": 30,
        "pulse": 100,
        "waist_cm": 130,
        "egfr": 60,
    }
    assert "A usual result would put" not in result_page(**ill)


@pytest.mark.parametrize(
    ("risk", "shown"),
    [(0.0004, "under 0.1%"), (0.0297, "2.97%"), (0.09996, "9.99%"), (0.03, "3.0%"), (0.658, "65.8%")],
)
def test_rounding_never_carries_a_number_into_another_band(risk, shown):
    assert percent(risk) == shown


def test_a_site_can_leave_out_scores_and_our_model(result_page, settings, monkeypatch):
    settings.OFFERED_SCORES = ["framingham"]
    monkeypatch.setenv("CARDIOWEB_DISABLED_MODELS", "heart_death")
    page = result_page()
    assert "does not offer a score" in page
    assert "switched our model off" in page
    assert "PREVENT (AHA" not in page
    assert "Framingham" in page


def test_a_change_of_model_is_marked_and_the_old_result_stays(client_of, patient, add_check):
    old = add_check(patient, weight_kg=90)
    old.result["heart_death"]["value"] = 0.123
    Record.objects.update(
        model_checksum="an earlier model", result=old.result, occurred_at=timezone.now() - timedelta(days=9)
    )
    client, new = client_of(patient), add_check(patient)

    page = unfolded(client, new.get_absolute_url())
    assert "Our model changed between these checks" in page
    assert "Weight90 kg80 kg" in page
    assert "12.3% in ten years" in unfolded(client, old.get_absolute_url())
    assert [chart.title for chart in trends.charts(patient.pk) if chart.has_break] == [
        "Death from heart disease"
    ]
    assert "A different model from here" in text_of(client.get("/trends/"))


def test_the_report_keeps_names_and_notes_as_text(client_of, patient, clinician, add_check):
    patient.name = "Łucja <b>Иванова</b> & <img src='x'/>"
    patient.save()
    record = add_check(
        patient, country="US", race_ethnicity="black", smoking="current", hba1c=7, uacr=50, pulse=70
    )
    client_of(clinician).post(
        f"/records/{record.pk}/review/", {"verdict": "agree", "note": "<font size=90>word " * 200}
    )
    pages = PdfReader(io.BytesIO(client_of(patient).get(f"/records/{record.pk}/report/").content)).pages
    text = " ".join(word for page in pages for word in page.extract_text().split())
    assert re.search(
        r"Risk band: Raised Your heart risk [^%]* See a doctor about your blood pressure", text[:350]
    )
    assert patient.name in text
    assert text.count("size=90>word") == 200
    assert f"Death from heart disease {record.result['heart_death']['value']:.1%}" in text


def test_the_history_lists_every_result(client_of, patient, add_check):
    links = {add_check(patient, MINIMAL, age=age).get_absolute_url() for age in range(18, 41)}
    client = client_of(patient)
    pages = client.get("/history/").content + client.get("/history/?page=2").content
    assert all(link.encode() in pages for link in links)
