"""The shipped second opinions and work-up model."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from ml.inputs.fields import Choice
from ml.tabular import fuzzy, opinions
from ml.tabular.workup import model as coronary
from ml.tabular.workup.inputs import INPUTS, TESTS, as_rows
from tests.people import MINIMAL, person

SICK = {
    "age": 78,
    "smoking": "current",
    "diabetes": "yes",
    "short_of_breath": "yes",
    "irregular_pulse": "yes",
}


def possible(name):
    declared = INPUTS[name]
    return (
        st.sampled_from(list(declared.options))
        if isinstance(declared, Choice)
        else st.floats(declared.low, declared.high)
    )


workups = st.fixed_dictionaries(
    {name: possible(name) | st.none() if name in TESTS else possible(name) for name in INPUTS}
)


@given(workups, st.sampled_from([name for name in INPUTS if name != "cp"]), st.data())
def test_a_worse_finding_never_lowers_the_chance_or_the_grade(workup, name, data):
    rows = as_rows(*(workup | {name: data.draw(possible(name))} for _ in range(2)))
    order = np.argsort(rows[:, list(INPUTS).index(name)] * (-1 if name == "thalach" else 1))
    model = coronary.load()
    log_odds = model.log_odds(rows[order])
    assert log_odds[1] >= log_odds[0] - 1e-5
    assert (model.severity.shares(log_odds) > 0).all()
    assert model.severity.shares(log_odds).sum(axis=1) == pytest.approx(1)


@given(workups, st.sampled_from(["fbs", "restecg", "exang", "slope", "ca", "thal"]))
def test_an_unknown_result_lies_between_the_best_and_the_worst(workup, name):
    best, *_, worst = INPUTS[name].options
    low, unknown, high = coronary.load().predict(
        as_rows(*(workup | {name: value} for value in (best, None, worst)))
    )
    assert low - 1e-5 <= unknown <= high + 1e-5


def test_every_input_of_the_workup_matters():
    middling = {"age": 55, "sex": "male", "cp": "3"}
    for name, declared in INPUTS.items():
        ends = list(declared.options) if isinstance(declared, Choice) else [declared.low, declared.high]
        assert np.ptp(coronary.load().predict(as_rows(*(middling | {name: end} for end in ends)))) > 0.02, (
            name
        )


def test_every_opinion_tells_the_sick_from_the_well():
    model = opinions.load()
    sick, well = person(prior_heart_attack="yes", **SICK), person(age=30)
    assert all(0.1 < risk[0] < 1 for risk in model.risks(sick).values())
    assert all(0 < risk[0] < 0.01 for risk in model.risks(well).values())
    assert [fuzzy.STAGES[model.explain_stage(one).resembles] for one in (sick, well)] == [
        "Advanced",
        "Normal",
    ]


def test_the_stage_never_reads_the_diagnoses_that_define_it():
    told = {"prior_heart_attack": "yes", "prior_angina": "yes", "chest_pain_ever": "yes"}
    assert opinions.load().explain_stage(person(MINIMAL, **told)) == opinions.load().explain_stage(
        person(MINIMAL)
    )


def test_the_rules_shown_are_those_that_gave_the_stage():
    someone = person(**SICK | {"age": 85, "systolic_bp": 90, "total_cholesterol": 120})
    stage = opinions.load().explain_stage(someone)
    assert stage.shares == pytest.approx(opinions.load().stages(someone)[0], abs=1e-5)
    (rule,) = stage.rules
    assert (rule.strength, rule.then) == (1, stage.resembles)
    assert [premise.level for premise in rule.premises] == [0, 0, 1, 1, 1, 1, 3]


@pytest.mark.parametrize(
    ("risks", "wide"), [([0.001, 0.02], False), ([0.2, 0.4], False), ([0.02, 0.05, 0.1], True)]
)
def test_disagreement_must_be_large_in_ratio_and_in_points(risks, wide):
    assert opinions.disagree_widely(risks) == wide
