from datetime import date

import numpy as np
import pytest
from hypothesis import given

from ml.band import Band
from ml.guidelines import scores
from ml.inputs.units import CHOLESTEROL_MMOL
from ml.plan import findings, score_band
from ml.plan.build import plan_for_answers
from ml.tabular import risk_model
from tests.ml.risk.strategies import ANYONE
from tests.people import MINIMAL, WITH_LABS, assess, person

YOUNG = WITH_LABS | {
    "age": 32,
    "sex": "female",
    "systolic_bp": 112,
    "diastolic_bp": 70,
    "total_cholesterol": 170,
    "hdl": 60,
}


def band(base=YOUNG, **changes):
    return assess(base, **changes).band


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({}, Band.LOW),
        ({"systolic_bp": 129, "diastolic_bp": 79, "egfr": 60}, Band.LOW),
        ({"smoking": "former"}, Band.LOW),
        ({"smoking": "current"}, Band.BORDERLINE),
        ({"diabetes": "yes"}, Band.BORDERLINE),
        ({"systolic_bp": 140}, Band.BORDERLINE),
        ({"diastolic_bp": 90}, Band.BORDERLINE),
        ({"chest_pain_exertional": "yes"}, Band.RAISED),
        ({"total_cholesterol": CHOLESTEROL_MMOL.to_standard(8.1)}, Band.HIGH),
        ({"total_cholesterol": 400}, Band.HIGH),
        ({"egfr": 59.9}, Band.RAISED),
        ({"prior_angina": "yes"}, Band.HIGH),
        ({"other_artery_disease": "yes"}, Band.HIGH),
        ({"systolic_bp": 180}, Band.HIGH),
        ({"systolic_bp": 170, "diastolic_bp": 120}, Band.HIGH),
        ({"systolic_bp": 230}, Band.HIGH),
        ({"systolic_bp": 185, "pregnant": "yes"}, Band.HIGH),
        ({"age": 17}, None),
    ],
)
def test_floors_hold_whatever_the_score(change, expected):
    assert band(**change) == expected


def test_exactly_8_mmol_is_not_over_8():
    assert band(total_cholesterol=CHOLESTEROL_MMOL.to_standard(8), hdl=95) == Band.BORDERLINE


def test_prevent_cut_offs():
    ascvd = np.array([0.0299, 0.03, 0.0499, 0.0499, 0.05, 0.0999, 0.1, np.nan])
    total = np.array([0.04, 0.04, 0.0749, 0.075, 0.06, 0.2, 0.2, np.nan])
    assert score_band.prevent_band(ascvd, total).tolist() == [0, 1, 1, 2, 2, 2, 3, score_band.NO_BAND]


@pytest.mark.parametrize(
    ("change", "headline", "rule"),
    [
        ({"country": "US"}, "prevent_ascvd_10y", "PREVENT"),
        ({"country": "BR"}, "prevent_ascvd_10y", "PREVENT"),
        ({"country": "DE"}, "score2_10y", "SCORE2"),
        ({"country": "DE", "age": 35}, "prevent_ascvd_10y", "PREVENT"),
        ({"country": "DE", "egfr": 50}, "prevent_ascvd_10y", "PREVENT"),
        ({"country": "DE", "hdl": None}, None, "our own model"),
    ],
)
def test_one_score_sets_the_band_and_it_fits_the_country(change, headline, rule):
    result = assess(**change, systolic_bp=125, diastolic_bp=70)
    assert result.headline == headline
    (by_score,) = [reason.text for reason in result.advice.reasons if "this band" in reason.text]
    assert rule in by_score


@pytest.mark.parametrize(
    ("country", "age", "expected"), [("GB", 40, Band.LOW), ("GB", 60, Band.BORDERLINE), ("UA", 66, Band.HIGH)]
)
def test_score2_bands(country, age, expected):
    assert assess(YOUNG, country=country, age=age).band == expected


def test_a_young_person_with_bad_numbers_is_not_told_that_all_is_well():
    result = assess(age=38, total_cholesterol=290, hdl=32, systolic_bp=138)
    assert result.heart_attack_or_stroke.value < 0.03
    assert result.band == Band.HIGH


def test_a_healthy_young_person_who_knows_no_numbers_is_not_alarmed():
    result = assess(MINIMAL, age=30, weight_kg=72)
    assert result.band == Band.LOW
    assert result.heart_death.heart_age == 30


@given(ANYONE)
def test_a_finished_check_says_what_the_plan_does_with_our_models_findings(answers):
    result = assess(answers)
    own = result.explained
    found = findings.of_model(risk_model.load(), person(answers), own and own.value, own and own.heart_age)
    plan = plan_for_answers(answers | found, date(2026, 1, 5), offered=scores.FAMILIES)
    assert (result.band, result.advice.band_is_at_least) == (plan.band, plan.band_is_at_least)
    assert [step.action for step in result.advice.steps] == [step.action for step in plan.steps]
