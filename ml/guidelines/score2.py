"""The European Society of Cardiology's SCORE2, SCORE2-OP and SCORE2-Diabetes.

doi:10.1093/eurheartj/ehab309, ehab312 and ehad260.
"""

import numpy as np

from ml.guidelines.coefficients import SEXES, Equations, read_table
from ml.inputs import units
from ml.inputs.catalogue import COUNTRIES
from ml.inputs.people import People

MODELS = ("score2", "score2_op", "score2_diabetes")
REGIONS = ("low", "moderate", "high", "very_high")
NO_REGION = -1

_EQUATIONS = {model: Equations("score2", sex=SEXES, model=(model,)) for model in MODELS}
REGION_BY_COUNTRY = {row["country"]: REGIONS.index(row["region"]) for row in read_table("score2_countries")}
_REGION_BY_CODE = np.array([*(REGION_BY_COUNTRY.get(country, NO_REGION) for country in COUNTRIES), NO_REGION])
_SCALE_ROWS = {(row["model"], row["region"], row["sex"]): row for row in read_table("score2_region_scales")}
_SCALES = {
    model: np.array(
        [
            [[float(_SCALE_ROWS[model, region, sex][scale]) for sex in SEXES] for region in REGIONS]
            for scale in ("scale1", "scale2")
        ]
    )
    for model in MODELS
}


def region_of(people: People) -> np.ndarray:
    return _REGION_BY_CODE[people.country]


def risk(people: People, model: str, region: np.ndarray) -> np.ndarray:
    raw = _EQUATIONS[model].cox_risk(_terms(people, model), people.male)[:, 0]
    scale1, scale2 = _SCALES[model][:, region, people.male]
    return 1 - np.exp(-np.exp(scale1 + scale2 * np.log(-np.log(1 - raw))))


def _terms(people: People, model: str) -> dict[str, np.ndarray]:
    age, sbp = people["age"], people["systolic_bp"]
    total, hdl = (people[name] * units.MMOL_PER_MG_CHOLESTEROL for name in ("total_cholesterol", "hdl"))
    terms = {"tc": total - 6, "smoker": people.smokes, "diabetes": people["diabetes"]}
    if model == "score2_op":
        return terms | {"age": age - 73, "sbp": sbp - 150, "hdl": hdl - 1.4}
    ln_egfr = (np.log(people["egfr"]) - 4.5) / 0.15
    return terms | {
        "age": (age - 60) / 5,
        "sbp": (sbp - 120) / 20,
        "hdl": (hdl - 1.3) / 0.5,
        "diagnosis_age": (people["age_at_diabetes_diagnosis"] - 50) / 5,
        "hba1c": (units.HBA1C_MMOL.from_standard(people["hba1c"]) - 31) / 9.34,
        "ln_egfr": ln_egfr,
        "ln_egfr_sq": ln_egfr**2,
    }
