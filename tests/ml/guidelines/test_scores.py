"""To whom each score applies, and the faults that users of other calculators have reported."""

import pytest

from ml.guidelines import scores
from ml.inputs import units
from ml.inputs.catalogue import QUANTITIES
from ml.inputs.fields import Invalid
from ml.wording import render
from predictions.check.numbers import whole_egfr
from tests.people import assess, guideline, person

mmol = units.CHOLESTEROL_MMOL.to_standard
EUROPEAN = {"country": "GB", "race_ethnicity": "white"}
ALL = ("prevent_ascvd_10y", "prevent_heart_failure_10y", "pce_10y", "score2_10y", "framingham_10y")


def percent(name, decimals=1, **changes):
    return round(100 * guideline(name, **changes).value, decimals)


def remarks(name, **changes):
    return " ".join(map(render, guideline(name, **changes).remarks))


@pytest.mark.parametrize(
    ("name", "input_name", "inside", "outside"),
    [
        ("prevent_ascvd_10y", "age", (30, 79.9), (29.9, 80)),
        ("prevent_ascvd_30y", "age", (30, 59), (29, 60)),
        ("prevent_ascvd_10y", "total_cholesterol", (130, 320, mmol(3.36), mmol(8.28)), (129.9, 320.1)),
        ("prevent_ascvd_10y", "hdl", (20, 100, mmol(2.59)), (19.9, 100.1)),
        ("prevent_cvd_10y", "systolic_bp", (90, 200), (89, 201)),
        ("prevent_cvd_10y", "egfr", (15, 140), (14.9, 140.1)),
        ("prevent_heart_failure_10y", "bmi", (18.5, 39.9), (18.4, 40)),
        ("pce_10y", "age", (40, 79), (39, 80)),
        ("pce_10y", "systolic_bp", (90, 200), (89, 201)),
        ("score2_10y", "age", (40, 69, 70, 89), (39, 90)),
        ("framingham_10y", "age", (30, 74), (29, 75)),
    ],
)
def test_a_score_is_given_inside_its_range_and_withheld_with_the_reason_outside(
    name, input_name, inside, outside
):
    for value in inside:
        assert 0 < guideline(name, **EUROPEAN, **{input_name: value}).value < 1
    for value in outside:
        withheld = guideline(name, **EUROPEAN, **{input_name: value})
        assert withheld.value is None
        assert withheld.remarks


@pytest.mark.parametrize("name", ALL)
@pytest.mark.parametrize(
    ("change", "reason"),
    [
        ({"prior_stroke": "yes"}, "already have"),
        ({"prior_cvd": "no", "prior_angina": "yes"}, "already have"),
        ({"other_artery_disease": "yes"}, "already have"),
        ({"sex": "female", "pregnant": "yes"}, "pregnancy"),
        ({"systolic_bp": None}, "It needs: Systolic"),
    ],
)
def test_no_score_is_given_outside_its_population(name, change, reason):
    assert guideline(name, **EUROPEAN, **change).value is None
    assert reason in remarks(name, **EUROPEAN, **change)


def test_an_unknown_medicine_is_not_taken_as_no():
    assert guideline("prevent_ascvd_10y", statin=None).needs == ["statin"]
    assert guideline("prevent_ascvd_10y", statin=None, cholesterol_medication="no") == guideline(
        "prevent_ascvd_10y"
    )


def test_heart_failure_needs_no_cholesterol():
    without = guideline("prevent_heart_failure_10y", total_cholesterol=None, hdl=None, statin=None)
    assert without == guideline("prevent_heart_failure_10y")


def test_an_optional_input_out_of_range_is_left_out_and_said_so():
    assert guideline("prevent_cvd_10y", hba1c=16).value == guideline("prevent_cvd_10y").value
    assert "HbA1c was left out" in remarks("prevent_cvd_10y", hba1c=16)


def test_a_site_chooses_its_scores():
    assert list(scores.compute(person(), ["pce"])) == ["pce_10y"]


def test_a_bare_blank_is_never_returned():
    assert "Total cholesterol is outside the range that this score covers: 130–320 mg/dL" in remarks(
        "pce_10y", total_cholesterol=70.1
    )
    assert "ages 40 to 79" in remarks("pce_10y", age=28)


@pytest.mark.parametrize("body", [{"bmi": 42}, {"height_cm": None}])
def test_bmi_withholds_only_heart_failure(body):
    assert (percent("prevent_ascvd_10y", 2, **body), percent("prevent_cvd_10y", 2, **body)) == (3.34, 4.97)
    assert guideline("prevent_heart_failure_10y", **body).value is None


def test_an_implausible_pce_is_shown_with_a_caution_and_the_blood_pressure_warning():
    given = {"race_ethnicity": "black", "age": 43, "total_cholesterol": 148, "hdl": 20, "systolic_bp": 190}
    assert (percent("pce_10y", **given), percent("pce_10y", sex="female", **given)) == (8.9, 30.6)
    assert "caution" in remarks("pce_10y", sex="female", **given)
    assert assess(sex="female", **given).advice.steps[0].within_days == 0


def test_framingham_is_not_capped():
    given = {
        "age": 65,
        "bmi": 32,
        "systolic_bp": 150,
        "bp_medication": "yes",
        "smoking": "current",
        "hdl": None,
    }
    assert percent("framingham_10y", **given) == 65.8
    assert "body mass index" in remarks("framingham_10y", **given)


def test_prevent_scales_hdl_alike_in_its_age_interaction():
    given = {"sex": "female", "age": 50, "systolic_bp": 160, "bp_medication": "yes", "diabetes": "yes"}
    assert percent("prevent_cvd_30y", **given) == 53.0


def test_score2_op_uses_the_scale_table_and_not_the_faulty_example():
    given = {"sex": "female", "age": 75, "smoking": "current", "systolic_bp": 140}
    assert percent("score2_10y", country="GB", total_cholesterol=mmol(5.5), hdl=mmol(1.3), **given) == 15.2


def test_diabetes_takes_score2_diabetes_or_says_why_not():
    given = {
        "country": "GB",
        "age": 60,
        "diabetes": "yes",
        "systolic_bp": 140,
        "total_cholesterol": mmol(5.5),
        "hdl": mmol(1.3),
    }
    assert guideline("score2_10y", **given).needs == ["age_at_diabetes_diagnosis", "hba1c"]
    given |= {"age_at_diabetes_diagnosis": 60, "hba1c": units.HBA1C_MMOL.to_standard(50)}
    assert percent("score2_10y", **given) == 8.4
    assert "type 1" in remarks("score2_10y", diabetes_type_1="yes", **given)


def test_total_less_hdl_is_never_passed_off_as_ldl():
    result = assess(total_cholesterol=200, hdl=50)
    assert result.derived.ldl is None


@pytest.mark.parametrize("race", ["white", "black"])
def test_egfr_has_no_race_term(race):
    assert round(person(egfr=None, creatinine=1.1, race_ethnicity=race)["egfr"][0], 1) == 79.3


def test_creatinine_in_micromoles():
    creatinine = QUANTITIES["creatinine"]
    value = creatinine.read("80", units.CREATININE_UMOL)
    assert round(person(sex="female", age=60, egfr=None, creatinine=value)["egfr"][0], 1) == 72.7
    with pytest.raises(Invalid, match=r"between 0\.1 and 20 mg/dL"):
        creatinine.read("80", units.CREATININE_MG)


def test_egfr_is_never_rounded_up_over_the_threshold():
    result = assess(egfr=None, creatinine=1.40)
    assert (whole_egfr(result.derived.egfr), whole_egfr(59.9)) == (59, 59)
    assert any("(eGFR) is under 60" in reason.text for reason in result.advice.reasons)
