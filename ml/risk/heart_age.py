"""The age at which someone of the same sex with ideal risk factors has the same risk under our model."""

import functools

import numpy as np

from ml.estimate import Estimate
from ml.inputs.people import COLUMNS, People
from ml.tabular.features import MODEL_INPUTS
from ml.tabular.risk_model import OLDEST, YOUNGEST, RiskModel
from ml.wording import gettext_noop as _

# Healthy and within reach, for (women, men). Every other input is at its first option: no, or never.
IDEAL = {
    "bmi": (23, 23),
    "waist_cm": (80, 90),
    "systolic_bp": (118, 118),
    "diastolic_bp": (75, 75),
    "pulse": (72, 72),
    "total_cholesterol": (180, 180),
    "hdl": (55, 50),
    "hba1c": (5.4, 5.4),
    "egfr": (90, 90),
    "uacr": (8, 8),
    "self_rated_health": (2, 2),
}
_FACTORS = [name for name in MODEL_INPUTS if name not in ("age", "sex")]
_FACTOR_COLUMNS = [COLUMNS[name] for name in _FACTORS]
_IDEAL_BY_SEX = np.array([IDEAL.get(name, (0, 0)) for name in _FACTORS], dtype=float).T
_SAME_RISK = 1 + 1e-5  # beyond the rounding of 32-bit trees


@functools.cache
def _usual_curves(model: RiskModel) -> np.ndarray:
    """The ideal person's risk with every answer known, shaped (sex, age)."""
    sex, age = np.mgrid[:2, YOUNGEST : OLDEST + 1].reshape(2, -1)
    columns = dict(zip(_FACTORS, _IDEAL_BY_SEX[sex].T, strict=True)) | {"age": age, "sex": sex}
    return model.predict(People.from_columns(columns, len(age))).reshape(2, -1)


def years(model: RiskModel, people: People, risk: np.ndarray) -> np.ndarray:
    """Whole years; one less than YOUNGEST or one more than OLDEST where it lies beyond the model's ages.

    The ideal person has the same answers unknown, or "I don't know" would add years.
    """
    unknown = np.isnan(people.values[:, _FACTOR_COLUMNS])
    pattern = (unknown @ (2 ** np.arange(len(_FACTORS)))) * 2 + people.male
    ideal = people.without()
    ideal.values[:, _FACTOR_COLUMNS] = np.where(unknown, np.nan, _IDEAL_BY_SEX[people.male])

    def ideal_risk(age: np.ndarray, rows: np.ndarray) -> np.ndarray:
        _keys, first, shared = np.unique(pattern[rows] * 128 + age, return_index=True, return_inverse=True)
        distinct = ideal.take(rows[first])
        distinct["age"] = age[first]
        return model.predict(distinct)[shared]

    # The ideal person's risk is lower at `below` and not at `above`. Both start just beyond the model's ages.
    below, above = np.full(len(people), YOUNGEST - 1), np.full(len(people), OLDEST + 1)
    risk_below, risk_above = np.full(len(people), -np.inf), np.full(len(people), np.inf)
    usual, over_usual = _usual_curves(model)[people.male], np.ones(len(people))
    rows = np.flatnonzero(~np.isnan(risk))
    while len(rows):
        # Risk climbs with age along much the same curve for everyone, so the guesses land close.
        guess = YOUNGEST + (usual[rows] < (risk / over_usual)[rows, None]).sum(axis=1)
        age = np.minimum(np.maximum(guess, below[rows] + 1), above[rows] - 1)
        found = ideal_risk(age, rows)
        over_usual[rows] = found / usual[rows, age - YOUNGEST]
        older = found < risk[rows]
        below[rows[older]], risk_below[rows[older]] = age[older], found[older]
        above[rows[~older]], risk_above[rows[~older]] = age[~older], found[~older]
        rows = rows[above[rows] - below[rows] > 1]
    nearest = np.where(risk - risk_below < risk_above - risk, below, above)
    too_low = (below < YOUNGEST) & (risk * _SAME_RISK < risk_above)
    too_high = (above > OLDEST) & (risk > risk_below * _SAME_RISK)
    return nearest - too_low + too_high


def estimate(model: RiskModel, people: People, heart_death: Estimate) -> Estimate:
    age = years(model, people, heart_death.values)
    known = heart_death.limits.applies
    return (
        heart_death.limits.unless(
            known & (age < YOUNGEST), _("Heart age is under 20, the youngest that the model knows.")
        )
        .unless(known & (age > OLDEST), _("Heart age is over 85, the oldest that the model knows."))
        .unless(people["age"] > OLDEST, _("Heart age is only for people up to 85."))
        .on(age)
    )
