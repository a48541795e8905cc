"""Seeded people whose values run past every score's range, with many unknown."""

import numpy as np

from ml.inputs.catalogue import CATALOGUE, CHOICES
from ml.inputs.fields import Choice
from ml.inputs.people import People

SPANS = {
    "age": (20, 92),
    "height_cm": (150, 195),
    "weight_kg": (55, 125),
    "systolic_bp": (110, 165),
    "diastolic_bp": (60, 95),
    "total_cholesterol": (125, 270),
    "hdl": (18, 110),
    "egfr": (55, 150),
    "hba1c": (4, 7),
    "uacr": (1, 35),
}
SELDOM_KNOWN = {
    "ldl": (40, 120),
    "triglycerides": (50, 600),
    "calcium_score": (0, 150),
    "lvef": (35, 70),
    "hs_crp": (1, 9),
    "years_since_first_event": (0, 15),
    "age_at_diabetes_diagnosis": (10, 20),
    "pulse": (50, 125),
}
COUNTRIES = [CHOICES["country"].code(country) for country in ("US", "BR", "GB", "DE", "UA")]
COMMON = ("diabetes", "bp_medication", "statin", "diabetes_type_1", "family_history")


def columns(count, seed):
    random = np.random.default_rng(seed)

    def known(values, share):
        return np.where(random.random(count) < share, values, np.nan)

    made = {name: 1.0 * (random.random(count) < (0.2 if name in COMMON else 0.01)) for name in CHOICES}
    made |= {name: known(random.integers(*span, count), 0.9) for name, span in SPANS.items()}
    made |= {name: known(random.integers(*span, count), 0.3) for name, span in SELDOM_KNOWN.items()}
    made |= {name: 1.0 * random.integers(*SPANS[name], count) for name in ("age", "height_cm", "weight_kg")}
    made |= {
        name: 1.0 * random.integers(len(CHOICES[name].options), size=count)
        for name in ("sex", "smoking", "race_ethnicity")
    }
    made["country"] = known(random.choice(COUNTRIES, count), 0.9)
    made["pregnant"] *= made["sex"] == 0
    del made["prior_cvd"]
    return made


def people(made):
    return People.from_columns(made, len(made["age"]))


def answers(made, row):
    known = {name: float(column[row]) for name, column in made.items() if not np.isnan(column[row])}
    return {
        name: list(declared.options)[int(value)] if isinstance(declared := CATALOGUE[name], Choice) else value
        for name, value in known.items()
    }
