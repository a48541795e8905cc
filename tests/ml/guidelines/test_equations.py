"""The reference vectors come from the R packages named in docs/reference/guidelines.md, and the examples from papers."""

from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from ml.guidelines import prevent, score2, us_cohorts
from ml.inputs import units
from ml.inputs.people import People

RENAMED = {
    "sbp": "systolic_bp",
    "bp_treated": "bp_medication",
    "total_chol_mgdl": "total_cholesterol",
    "hdl_mgdl": "hdl",
    "total_chol": "total_cholesterol",
    "age_at_diagnosis": "age_at_diabetes_diagnosis",
}
KEPT = (
    "age",
    "statin",
    "diabetes",
    "bmi",
    "egfr",
    "uacr",
    "hba1c",
    "sdi_decile",
    "creatinine",
    *RENAMED.values(),
)


def read(name):
    table = pd.read_csv(Path(__file__).parent / f"{name}.csv").rename(columns=RENAMED)
    columns = {name: table[name] for name in KEPT if name in table} | {"sex": table.sex == "male"}
    if "smoker" in table:
        columns["smoking"] = 2 * table.smoker
    if "race" in table:
        columns["race_ethnicity"] = table.race == "black"
    if "chol_unit" in table:
        scale = np.where(table.chol_unit == "mg/dL", 1, units.CHOLESTEROL_MMOL.scale)
        columns |= {name: table[name] * scale for name in ("total_cholesterol", "hdl")}
    if "hdl_mmol" in table:
        columns["total_cholesterol"] = units.CHOLESTEROL_MMOL.to_standard(table.total_chol_mmol)
        columns["hdl"] = units.CHOLESTEROL_MMOL.to_standard(table.hdl_mmol)
    if "hba1c_mmol_mol" in table:
        columns["hba1c"] = units.HBA1C_MMOL.to_standard(table.hba1c_mmol_mol)
    if "creatinine" in table:
        columns["creatinine"] = table.creatinine * np.where(
            table.creatinine_unit == "mg/dL", 1, units.CREATININE_UMOL.scale
        )
        del columns["egfr"]
    return table, columns


def people_in(name, **more):
    table, columns = read(name)
    return table, People.from_columns(columns | more, len(table))


def positions(column, names):
    return np.array([names.index(str(value)) for value in column])


def assert_exact(actual, expected):
    np.testing.assert_allclose(actual, expected, rtol=0, atol=1e-9, equal_nan=False)


def assert_as_printed(actual, table):
    assert [round(float(a), d) for a, d in zip(actual, table.decimals, strict=True)] == list(
        table.expected_risk
    )


def test_prevent_vectors():
    table, people = people_in("vectors/prevent")
    risks = prevent.risks(people, positions(table.model, prevent.MODELS))
    for horizon, years in enumerate(prevent.HORIZONS):
        for index, outcome in enumerate(prevent.OUTCOMES):
            expected = table[f"{outcome}_{years}y"].dropna()
            assert len(expected) > 500
            assert_exact(risks[expected.index, horizon, index], expected)


def test_prevent_examples():
    table, people = people_in("examples/prevent")
    risks = prevent.risks(people, positions(table.model, prevent.MODELS))
    chosen = risks[
        table.index,
        positions(table.horizon_years, prevent.HORIZONS),
        positions(table.outcome, prevent.OUTCOMES),
    ]
    assert_as_printed(chosen, table)


@pytest.mark.parametrize(
    ("given", "model"),
    [
        ({}, "base"),
        ({"uacr": 9}, "uacr"),
        ({"hba1c": 6}, "hba1c"),
        ({"sdi_decile": 3}, "sdi"),
        ({"uacr": 9, "hba1c": 6}, "full"),
    ],
)
def test_prevent_model_follows_the_optional_inputs(given, model):
    assert prevent.MODELS[prevent.choose_model(People.from_answers(given))[0]] == model


@pytest.mark.parametrize("coefficients", ["printed", "extended"])
def test_pce(coefficients):
    table, people = people_in("vectors/pce")
    assert_exact(us_cohorts.pce(people, coefficients), table[f"risk_10y_{coefficients}"])


def test_pce_examples():
    table, people = people_in("examples/pce")
    assert_as_printed(us_cohorts.pce(people), table)


@pytest.mark.parametrize("model", ["lipid", "bmi"])
def test_framingham(model):
    table, people = people_in(f"vectors/framingham_{model}")
    assert_exact(us_cohorts.framingham(people, model), table.risk_10y)


def test_framingham_examples():
    table, people = people_in("examples/framingham_2008")
    by_lipids, by_bmi = (us_cohorts.framingham(people, model) for model in ("lipid", "bmi"))
    assert_as_printed(np.where(table.model == "lipid", by_lipids, by_bmi), table)


@pytest.mark.parametrize("model", score2.MODELS)
def test_score2(model):
    table, people = people_in(f"vectors/{model}", **({"diabetes": 1} if model == "score2_diabetes" else {}))
    assert_exact(score2.risk(people, model, positions(table.region, score2.REGIONS)), table.risk_10y)

    table, people = people_in("examples/score2")
    own = (table.model == model).to_numpy()
    assert_as_printed(score2.risk(people, model, positions(table.region, score2.REGIONS))[own], table[own])


def test_ckd_epi():
    table, people = people_in("vectors/ckd_epi_2021")
    assert_exact(people["egfr"], table.egfr)
