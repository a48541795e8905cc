"""CHA₂DS₂-VA: the risk of stroke with atrial fibrillation. ESC 2024 atrial fibrillation guideline, Table 10."""

import numpy as np

from ml.inputs.people import People

CONSIDER_FROM, RECOMMENDED_FROM = 1, 2  # an anticoagulant
REDUCED_EF_PERCENT = 40
INPUTS = (
    "age",
    "prior_stroke",
    "prior_heart_failure",
    "lvef",
    "told_high_bp",
    "bp_medication",
    "diabetes",
    "prior_heart_attack",
    "prior_angina",
    "prior_chd",
    "other_artery_disease",
)


def points(people: People) -> np.ndarray:
    """An unknown item counts as no. One high reading is not hypertension."""
    items = (
        people["age"] >= 65,
        people["age"] >= 75,
        2 * people.has_any("prior_stroke"),
        people.has_any("prior_heart_failure") | (people["lvef"].round() <= REDUCED_EF_PERCENT),
        people.has_any("told_high_bp", "bp_medication"),
        people.has_any("diabetes"),
        people.has_coronary_disease | people.has_any("other_artery_disease"),
    )
    return np.sum(items, axis=0)


def may_be_higher(people: People) -> np.ndarray:
    """With the worst answer in place of each unknown. Other artery disease may be a TIA, which counts as a stroke."""
    worst = people.without()
    for name in INPUTS:
        if name != "lvef":
            worst[name] = np.nan_to_num(people[name], nan=75 if name == "age" else 1)
    worst["prior_stroke"] = worst.has_any("prior_stroke", "other_artery_disease")
    return points(worst) > points(people)
