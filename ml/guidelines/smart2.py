"""SMART2: the ten-year risk of a further event in stable artery disease. doi:10.1093/eurheartj/ehac056."""

import numpy as np

from ml.guidelines import score2
from ml.guidelines.coefficients import read_table
from ml.inputs.catalogue import COUNTRIES
from ml.inputs.people import OTHER_ARTERY_DISEASES, People
from ml.inputs.units import MMOL_PER_MG_CHOLESTEROL

_ROWS = read_table("smart2")
_BETAS, _CONSTANTS, _BASELINE_RISKS, REGION_RATIOS = (
    {row["term"]: float(row["value"]) for row in _ROWS if row["kind"] == kind}
    for kind in ("beta", "constant", "baseline_risk", "region_ratio")
)
SHIFT = _CONSTANTS["calculator_shift"]  # the paper's own code has none, but its official calculator needs it
UNCALIBRATED = 1.0

_OUTSIDE_EUROPE = {
    "north_america": "US CA",
    "australia": "AU",
    "japan": "JP",
    "asia": "CN HK ID KR MY PH SG TH TW",
    "latin_america": "AR BO BR CL CO CR CU DO EC GT HN MX NI PA PE PY SV UY VE",
}
_REGION_BY_COUNTRY = {
    country: region for region, countries in _OUTSIDE_EUROPE.items() for country in countries.split()
} | {country: f"europe_{score2.REGIONS[region]}" for country, region in score2.REGION_BY_COUNTRY.items()}
_RATIO_BY_CODE = np.array(
    [REGION_RATIOS.get(_REGION_BY_COUNTRY.get(country, ""), UNCALIBRATED) for country in (*COUNTRIES, "")]
)


def region_ratio(people: People) -> np.ndarray:
    return _RATIO_BY_CODE[people.country]


def risk(people: People, ratio: np.ndarray) -> np.ndarray:
    """Disease whose site is not given counts as coronary, and other artery disease as peripheral."""
    age, egfr, years = people["age"], people["egfr"], people["years_since_first_event"]
    elsewhere = people.has_any(*OTHER_ARTERY_DISEASES)
    terms = {
        "age": age,
        "age_squared": age**2,
        "male": people.male,
        "smoker": people.smokes,
        "diabetes": people["diabetes"],
        "sbp_mmhg": people["systolic_bp"],
        "ln_non_hdl_mmol": np.log(people.non_hdl * MMOL_PER_MG_CHOLESTEROL),
        "egfr": egfr,
        "egfr_squared": egfr**2,
        "ln_hscrp_mg_l": np.log(people["hs_crp"]),
        "years": years,
        "years_squared": years**2,
        "cad": people.has_coronary_disease | ~elsewhere,
        "cerebrovascular": people.has_any("prior_stroke"),
        "pad": people.has_any("other_artery_disease"),
        "aaa": people.has_any("aortic_aneurysm"),
        "antithrombotic": people.has_any("antithrombotic", "anticoagulant"),
    }
    total = sum(beta * terms[term] for term, beta in _BETAS.items())
    return 1 - (1 - _BASELINE_RISKS["year_10"]) ** np.exp(
        total - _CONSTANTS["mean_lp"] + SHIFT - np.log(ratio)
    )
