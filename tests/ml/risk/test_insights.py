import itertools

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ml.inputs.people import People
from ml.risk import explain, heart_age
from ml.tabular import risk_model
from ml.tabular.features import MODEL_INPUTS
from tests.ml.risk.strategies import ANYONE
from tests.people import MINIMAL, WITH_LABS, assess, guideline, person


def death(base=WITH_LABS, **changes):
    return assess(base, **changes).heart_death


def ideal(sex, age):
    by_sex = {"female": {"waist_cm": 80, "hdl": 55}, "male": {"waist_cm": 90, "hdl": 50}}
    return by_sex[sex] | {
        "sex": sex,
        "age": age,
        "smoking": "never",
        "diabetes": "no",
        "bmi": 23,
        "systolic_bp": 118,
        "diastolic_bp": 75,
        "pulse": 72,
        "total_cholesterol": 180,
        "hba1c": 5.4,
        "egfr": 90,
        "uacr": 8,
        "self_rated_health": "3",
    }


@given(st.sampled_from(["female", "male"]), st.integers(20, 85))
def test_an_ideal_persons_heart_age_is_their_age(sex, age):
    assert death(ideal(sex, age)).heart_age == age


@pytest.mark.parametrize("sex", ["female", "male"])
def test_heart_age_is_measured_against_this_ideal_person_and_no_other(sex, monkeypatch):
    """Whole years would hide a small change in the ideal, so this looks at whom the model is asked about."""
    model, expected = risk_model.load(), person(ideal(sex, 60))
    smoker = person(ideal(sex, 60), smoking="current", systolic_bp=150, bmi=31, hba1c=6)
    risk, asked = model.predict(smoker), []
    predict = type(model).predict
    monkeypatch.setattr(
        type(model), "predict", lambda own, people: asked.append(people) or predict(own, people)
    )
    heart_age.years(model, smoker, risk)
    for name in set(MODEL_INPUTS) - {"age"}:
        assert asked[-1][name] == pytest.approx(expected[name], nan_ok=True), name


def test_heart_age_is_where_the_ideal_person_has_the_same_risk():
    smoker = death(ideal("male", 50), smoking="current", systolic_bp=150)
    younger, older = (death(ideal("male", smoker.heart_age + step)).value for step in (-1, 1))
    assert smoker.heart_age > 55
    assert younger < smoker.value < older


def test_an_effect_is_what_the_served_model_says():
    high = death(systolic_bp=170, diastolic_bp=95)
    assert high.effects["blood_pressure"] == pytest.approx(
        high.value / death(systolic_bp=120, diastolic_bp=80).value
    )
    assert high.effects["blood_pressure"] > 1.2


def test_only_answers_that_were_given_are_explained():
    assert set(death(MINIMAL).effects) == {"smoking", "weight", "diabetes"}


@settings(max_examples=60)
@given(ANYONE, st.floats(25, 60))
def test_excess_weight_is_never_protective(answers, bmi):
    effects = explain.effects(risk_model.load(), People.from_answers(answers | {"bmi": bmi}))
    assert effects.get("weight", 1) >= 1


def test_the_interval_holds_the_estimate():
    estimate = death()
    assert (
        estimate.value / 2 < estimate.interval[0] < estimate.value < estimate.interval[1] < estimate.value * 2
    )


def test_peers_are_of_the_same_age_and_sex():
    assert death(sex="female").peers < death().peers == death(smoking="current").peers < death(age=70).peers


def test_the_sharpest_measurement_is_one_that_is_missing():
    known = WITH_LABS | {"hba1c": 5.5, "uacr": 6, "pulse": 70, "waist_cm": 95}
    assert death(known).sharpest is None
    estimate = death(known, systolic_bp=None, diastolic_bp=None)
    assert estimate.sharpest.test == "blood_pressure"
    assert estimate.sharpest.low < estimate.value < estimate.sharpest.high


def what_if(base=WITH_LABS, **changes):
    table = assess(base, **changes).what_if
    return dict(zip(itertools.product(*dict(table.steps).values()), table.relative_risks, strict=True))


def test_what_ifs_use_the_trial_effects():
    relative = what_if(smoking="current", systolic_bp=165, total_cholesterol=280)
    assert [
        relative[key] for key in ((0, 0, 0), (1, 0, 0), (0, 10, 0), (0, 0, 1), (1, 10, 1))
    ] == pytest.approx([1, 0.73, 0.65, 0.75, 0.73 * 0.65 * 0.75])


def test_a_what_if_never_goes_below_the_same_person_with_ideal_values():
    given = {"smoking": "current", "systolic_bp": 145, "total_cholesterol": 240}
    lowest = min(what_if(**given).values()) * guideline("prevent_ascvd_10y", **given).value
    assert lowest == pytest.approx(
        guideline("prevent_ascvd_10y", systolic_bp=110, total_cholesterol=150).value
    )


def test_nobody_is_offered_a_change_that_they_cannot_make():
    assert list(what_if(systolic_bp=115, total_cholesterol=150, hdl=60)) == [(0, 0, 0)]


def test_one_person_and_a_batch_get_the_same_risk():
    model, alone = risk_model.load(), person()
    assert model.predict(alone.take([0] * 500)) == pytest.approx(model.predict(alone)[0], rel=1e-6)
