"""Sampson's LDL, SMART2, MESA and CHA₂DS₂-VA."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ml.guidelines import cha2ds2_va, mesa, scores
from ml.inputs.catalogue import CHOICES
from ml.inputs.people import People
from ml.inputs.units import CHOLESTEROL_MMOL
from ml.wording import render
from tests.ml.guidelines.test_equations import assert_exact
from tests.people import guideline, person

IN_REGION = {
    "europe_low": "GB",
    "europe_moderate": "DE",
    "europe_high": "PL",
    "europe_very_high": "UA",
    "none": "KE",
}
STENT = {"prior_chd": "yes", "hs_crp": 2, "years_since_first_event": 3, "country": "US"}
SCANNED = {"calcium_score": 50, "race_ethnicity": "white", "family_history": "no"}


def vectors(name):
    return pd.read_csv(Path(__file__).parent / "vectors" / f"{name}.csv")


def shared_columns(table):
    return {
        "age": table.age,
        "sex": table.male,
        "smoking": 2 * table.smoker,
        "diabetes": table.diabetes,
        "systolic_bp": table.sbp_mmhg,
    }


def test_sampson():
    table = vectors("ldl")
    columns = {"total_cholesterol": table.tc_mgdl, "hdl": table.hdl_mgdl, "triglycerides": table.tg_mgdl}
    assert_exact(People.from_columns(columns, len(table))["ldl"].round(6), table.sampson)  # as it is printed


def test_a_measured_ldl_wins_and_none_is_made_up():
    assert person(ldl=99, triglycerides=150)["ldl"][0] == 99
    assert np.isnan([person()["ldl"], person(triglycerides=801)["ldl"]]).all()


def test_smart2():
    table = vectors("smart2")
    columns = shared_columns(table) | {
        "total_cholesterol": CHOLESTEROL_MMOL.to_standard(table.non_hdl_mmol) + 50,
        "hdl": 50,
        "egfr": table.egfr,
        "hs_crp": table.hscrp_mg_l,
        "years_since_first_event": table.years,
        "prior_chd": table.cad,
        "prior_stroke": table.cerebrovascular,
        "other_artery_disease": table["pad"],
        "aortic_aneurysm": table.aaa,
        "antithrombotic": table.antithrombotic,
        "country": table.region.map(IN_REGION).map(CHOICES["country"].code),
    }
    computed = scores.compute(People.from_columns(columns, len(table)), ["smart2"])
    assert_exact(computed["smart2_10y"].values, table.risk_with_shift)


def test_mesa():
    table = vectors("mesa_chd")
    columns = shared_columns(table) | {
        "race_ethnicity": table.race.map(CHOICES["race_ethnicity"].code),
        "total_cholesterol": table.tc_mgdl,
        "hdl": table.hdl_mgdl,
        "cholesterol_medication": table.lipid_med,
        "bp_medication": table.bp_med,
        "family_heart_attack": table.family_mi,
        "calcium_score": table.cac,
    }
    computed = scores.compute(People.from_columns(columns, len(table)), ["mesa"])
    assert_exact(computed["mesa_chd_10y"].values, table.risk_with_cac)


@pytest.mark.parametrize(
    ("name", "answers", "is_given", "remark"),
    [
        ("smart2_10y", STENT, True, "a constant of 0.2107 that we chose"),
        ("smart2_10y", STENT, True, "no medicine against clots"),
        ("smart2_10y", STENT | {"country": None}, True, "not calibrated"),
        ("smart2_10y", STENT | {"hs_crp": None}, False, "It needs: High-sensitivity CRP"),
        ("smart2_10y", STENT | {"hs_crp": 0}, False, "outside the range"),
        ("smart2_10y", STENT | {"age": 81}, False, "ages 40 to 80"),
        ("smart2_10y", STENT | {"prior_chd": "no", "prior_heart_failure": "yes"}, False, "artery disease"),
        ("mesa_chd_10y", SCANNED, True, "stands in"),
        ("mesa_chd_10y", SCANNED | {"race_ethnicity": "other"}, False, "only for White"),
        ("mesa_chd_10y", SCANNED | {"family_history": None}, False, "Heart attack in the family"),
        ("mesa_chd_10y", SCANNED | STENT, False, "already have"),
        ("prevent_cvd_10y", {"sex": None}, False, "It needs: Sex"),
    ],
)
def test_a_score_says_what_it_assumed_or_why_it_is_withheld(name, answers, is_given, remark):
    score = guideline(name, **answers)
    assert (score.value is not None) == is_given
    assert remark in " ".join(map(render, score.remarks))


@pytest.mark.parametrize(
    ("change", "expected"),
    [
        ({"calcium_score": 1}, 25),
        ({"calcium_score": 40}, 50),
        ({"calcium_score": 100}, 75),
        ({"calcium_score": 900}, 90),
        ({"calcium_score": 1, "age": 80}, 0),
        ({"calcium_score": 1, "sex": "female", "age": 45}, 90),
        ({"calcium_score": 0, "sex": "female", "age": 45}, np.nan),
        ({"age": 44}, np.nan),
        ({"diabetes": "yes"}, np.nan),
        ({"race_ethnicity": None}, np.nan),
    ],
)
def test_calcium_percentile(change, expected):
    np.testing.assert_equal(mesa.percentile_reached(person(**SCANNED | change))[0], expected)


@pytest.mark.parametrize(
    ("change", "expected", "at_least"),
    [
        ({}, 0, False),
        ({"sex": "female", "age": 64, "systolic_bp": 150}, 0, False),
        ({"age": 65}, 1, False),
        ({"age": 75}, 2, False),
        ({"prior_stroke": "yes"}, 2, False),
        ({"lvef": 40, "prior_heart_failure": "yes"}, 1, False),
        ({"lvef": 40, "prior_heart_failure": None}, 1, False),
        ({"told_high_bp": "yes", "bp_medication": "yes", "diabetes": "yes"}, 2, False),
        ({"prior_heart_attack": "yes", "prior_chd": "yes"}, 1, False),
        ({"other_artery_disease": "yes"}, 1, True),
        ({"told_high_bp": None}, 0, True),
    ],
)
def test_cha2ds2_va(change, expected, at_least):
    someone = person(**{"told_high_bp": "no", "other_artery_disease": "no"} | change)
    assert (cha2ds2_va.points(someone)[0], cha2ds2_va.may_be_higher(someone)[0]) == (expected, at_least)
