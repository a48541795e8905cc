import numpy as np
import pytest
from hypothesis import given, settings

from ml.inputs.catalogue import CHOICES, PRIOR_DISEASES, QUANTITIES
from ml.inputs.people import People
from ml.tabular import risk_model
from ml.wording import render
from predictions.check.layout import ASKED
from tests.ml.risk.strategies import ANYONE
from tests.people import MINIMAL, WITH_LABS, assess

HARMFUL = (
    "diabetes",
    "family_history",
    *PRIOR_DISEASES,
    "prior_cvd",
    "chest_pain_ever",
    "chest_pain_exertional",
    "chest_pain_severe_30min",
    "short_of_breath",
    "irregular_pulse",
)


def sweep(name, low=None):
    return np.linspace(low or QUANTITIES[name].low, QUANTITIES[name].high, 60).tolist()


FROM_BEST_TO_WORST = (
    {name: ["no", "yes"] for name in HARMFUL}
    | {
        name: sweep(name)
        for name in (
            "systolic_bp",
            "diastolic_bp",
            "total_cholesterol",
            "hba1c",
            "creatinine",
            "uacr",
            "waist_cm",
        )
    }
    | {name: sweep(name)[::-1] for name in ("hdl", "egfr")}
    | {"age": list(range(20, 101)), "bmi": sweep("bmi", 22), "smoking": ["never", "former", "current"]}
)


def risks(answers, name, values):
    return risk_model.load().predict(People.from_answers(*(answers | {name: value} for value in values)))


@settings(max_examples=60)
@given(ANYONE)
def test_a_worse_answer_never_lowers_anyones_risk(answers):
    for name, values in FROM_BEST_TO_WORST.items():
        assert np.diff(risks(answers, name, values)).min() >= -1e-12, name


def test_those_answers_do_count():
    for name in (
        "age",
        "smoking",
        "diabetes",
        "family_history",
        "systolic_bp",
        "total_cholesterol",
        "hdl",
        "hba1c",
        "egfr",
    ):
        best, *_, worst = risks(WITH_LABS, name, FROM_BEST_TO_WORST[name])
        assert worst > 1.05 * best, name


@given(ANYONE)
def test_not_knowing_lies_between_no_and_yes(answers):
    for name in ("family_history", "short_of_breath", "prior_heart_failure", "irregular_pulse"):
        no, unknown, yes = risks(answers, name, ["no", None, "yes"])
        assert no - 1e-12 <= unknown <= yes + 1e-12


@pytest.mark.parametrize("name", ASKED)
def test_every_question_is_used_by_something(name):
    base = WITH_LABS | {
        "sex": "female",
        "country": "GB",
        "diabetes": "yes",
        "age_at_diabetes_diagnosis": 40,
        "hba1c": 7,
    }
    survivor = {"prior_stroke": "yes", "hs_crp": 2, "years_since_first_event": 5}
    base |= {
        "cholesterol_medication": {"statin": None},
        "creatinine": {"egfr": None},
        "pacemaker": {"pregnant": "yes", "diabetes": "no"},
        "family_heart_attack": {"calcium_score": 10, "race_ethnicity": "white"},
        **dict.fromkeys(("years_since_first_event", "antithrombotic", "anticoagulant"), survivor),
    }.get(name, {})
    values = list(CHOICES[name].options)[:60] if name in CHOICES else sweep(name)[::10]
    outcomes = [assess(base, **{name: value}) for value in values]
    assert any(outcome != outcomes[0] for outcome in outcomes)


@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"age": 19}, "aged 20 or over"),
        ({"sex": "female", "pregnant": "yes"}, "pregnancy"),
        ({"systolic_bp": 295}, "outside the range"),
    ],
)
def test_where_the_model_does_not_apply_it_says_so(change, reason):
    estimate = assess(MINIMAL, **change).heart_death
    assert estimate.value is None
    assert reason in render(estimate.remarks[0])


def test_from_80_the_estimate_is_called_rough():
    assert assess(MINIMAL, age=79).heart_death.remarks == []
    assert "rough" in render(assess(MINIMAL, age=80).heart_death.remarks[0])
