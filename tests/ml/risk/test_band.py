import numpy as np
import pytest

from ml.band import Band
from ml.inputs.units import CHOLESTEROL_MMOL
from ml.risk import banding
from tests.people import MINIMAL, WITH_LABS, assess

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
        ({"systolic_bp": 139, "diastolic_bp": 89, "egfr": 60}, Band.LOW),
        ({"smoking": "former"}, Band.LOW),
        ({"smoking": "current"}, Band.BORDERLINE),
        ({"diabetes": "yes"}, Band.BORDERLINE),
        ({"systolic_bp": 140}, Band.BORDERLINE),
        ({"diastolic_bp": 90}, Band.BORDERLINE),
        ({"chest_pain_exertional": "yes"}, Band.RAISED),
        ({"total_cholesterol": CHOLESTEROL_MMOL.to_standard(8.1)}, Band.RAISED),
        ({"total_cholesterol": 400}, Band.RAISED),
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
    assert (
        "very_high_cholesterol"
        not in assess(YOUNG, total_cholesterol=CHOLESTEROL_MMOL.to_standard(8)).reasons
    )


def test_prevent_cut_offs():
    ascvd = np.array([0.0299, 0.03, 0.0499, 0.0499, 0.05, 0.0999, 0.1, np.nan])
    total = np.array([0.04, 0.04, 0.0749, 0.075, 0.06, 0.2, 0.2, np.nan])
    assert banding.prevent_band(ascvd, total).tolist() == [0, 1, 1, 2, 2, 2, 3, banding.NONE]


@pytest.mark.parametrize(
    ("change", "headline", "rule"),
    [
        ({"country": "US"}, "prevent_ascvd_10y", "prevent"),
        ({"country": "BR"}, "prevent_ascvd_10y", "prevent"),
        ({"country": "DE"}, "score2_10y", "score2"),
        ({"country": "DE", "age": 35}, "prevent_ascvd_10y", "prevent"),
        ({"country": "DE", "egfr": 50}, "prevent_ascvd_10y", "prevent"),
        ({"country": "DE", "hdl": None}, None, "no_guideline"),
    ],
)
def test_one_score_sets_the_band_and_it_fits_the_country(change, headline, rule):
    result = assess(**change)
    assert result.headline == headline
    assert set(result.reasons) & set(banding.SCORED) == {rule}


@pytest.mark.parametrize(
    ("country", "age", "expected"), [("GB", 40, Band.LOW), ("GB", 60, Band.BORDERLINE), ("UA", 66, Band.HIGH)]
)
def test_score2_bands(country, age, expected):
    assert assess(YOUNG, country=country, age=age).reasons["score2"] == expected


def test_a_young_person_with_bad_numbers_is_not_told_that_all_is_well():
    reasons = assess(age=38, total_cholesterol=290, hdl=32, systolic_bp=138).reasons
    assert reasons == {"prevent": Band.LOW, "thirty_year_risk": Band.BORDERLINE}


def test_a_healthy_young_person_who_knows_no_numbers_is_not_alarmed():
    result = assess(MINIMAL, age=30, weight_kg=72)
    assert result.band == Band.LOW
    assert result.heart_death.heart_age == 30
