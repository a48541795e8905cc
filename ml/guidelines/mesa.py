"""What the Multi-Ethnic Study of Atherosclerosis makes of a coronary calcium score.

Coronary risk: doi:10.1016/j.jacc.2015.08.035. Percentiles: doi:10.1161/CIRCULATIONAHA.105.580696.
"""

import numpy as np

from ml.guidelines.coefficients import SEXES, read_table
from ml.inputs.catalogue import CHOICES
from ml.inputs.people import People

PERCENTILES = (25, 50, 75, 90)
YOUNGEST, OLDEST = 45, 84  # in the table of percentiles

_RACE = CHOICES["race_ethnicity"]
UNSTUDIED_RACE = _RACE.code("other")
_BETAS = {row["term"]: float(row["with_cac"]) for row in read_table("mesa_chd")}
_BASELINE_SURVIVAL = _BETAS.pop("baseline_survival")
_SCORES_AT = np.full((len(_RACE.options), len(SEXES), OLDEST + 1, len(PERCENTILES)), np.nan)
for _row in read_table("mesa_cac_percentiles"):
    _SCORES_AT[_RACE.code(_row["race"]), SEXES.index(_row["sex"]), int(_row["age"])] = [
        float(_row[f"p{percentile}"]) for percentile in PERCENTILES
    ]


def family_heart_attack(people: People) -> np.ndarray:
    """MESA's own question, or else our narrower one about early heart disease."""
    asked = people["family_heart_attack"]
    return np.where(np.isnan(asked), people["family_history"], asked)


def risk(people: People) -> np.ndarray:
    terms = {
        race: people["race_ethnicity"] == _RACE.code(race) for race in ("chinese", "black", "hispanic")
    } | {
        "age": people["age"],
        "male": people.male,
        "diabetes": people["diabetes"],
        "smoker": people.smokes,
        "tc_mgdl": people["total_cholesterol"],
        "hdl_mgdl": people["hdl"],
        "lipid_med": people.treats_cholesterol,
        "sbp_mmhg": people["systolic_bp"],
        "bp_med": people["bp_medication"],
        "family_mi": family_heart_attack(people),
        "ln_cac_plus_1": np.log1p(people["calcium_score"]),
    }
    return 1 - _BASELINE_SURVIVAL ** np.exp(sum(beta * terms[term] for term, beta in _BETAS.items()))


def percentile_reached(people: People) -> np.ndarray:
    """The highest of PERCENTILES that the score reaches among peers, or 0.

    NaN for people whom the table leaves out, and for a score of 0, which most percentiles share.
    """
    score, age = people["calcium_score"], np.floor(people["age"])
    race = np.nan_to_num(people["race_ethnicity"], nan=UNSTUDIED_RACE).astype(int)
    covered = (score > 0) & (age >= YOUNGEST) & (age <= OLDEST) & (race != UNSTUDIED_RACE)
    covered &= ~people.has_cvd & ~people.has_any("diabetes") & ~np.isnan(people["sex"])
    scores_at = _SCORES_AT[race, people.male, np.where(covered, age, YOUNGEST).astype(int)]
    return np.where(covered, np.take((0, *PERCENTILES), (score[:, None] >= scores_at).sum(axis=1)), np.nan)
