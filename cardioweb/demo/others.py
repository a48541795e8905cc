"""The patients who fill the clinician's work list. Each has a check or two."""

from typing import Any

from accounts.models import User
from cardioweb.demo.past import PastDay, moment
from predictions.check.layout import ASKED

WELL: dict[str, float | str] = {
    name: "no"
    for name in ASKED
    if name.startswith(("prior_", "chest_", "other_", "short_", "bp_", "cholesterol_"))
}
WELL |= {
    "smoking": "never",
    "diabetes": "no",
    "told_high_bp": "no",
    "family_history": "no",
    "self_rated_health": "3",
}
LABS = {"hdl": 48, "creatinine": 0.9}

# Each person's first check, then what changes at each later one, half a year apart.
PATIENTS: dict[str, list[dict[str, Any]]] = {
    "Billie": [{"age": 31, "sex": "female", "country": "GB", "height_cm": 165, "weight_kg": 60}],
    "Chris": [
        {
            "age": 71,
            "sex": "male",
            "country": "DE",
            "height_cm": 174,
            "weight_kg": 84,
            "smoking": "former",
            "systolic_bp": 138,
            "diastolic_bp": 78,
            "prior_heart_attack": "yes",
            "cholesterol_medication": "yes",
            "statin": "yes",
            "total_cholesterol": 162,
            "triglycerides": 140,
            "hs_crp": 1.8,
            "years_since_first_event": 6,
            "antithrombotic": "yes",
            **LABS,
        },
        {"chest_pain_ever": "yes", "chest_pain_exertional": "yes"},
    ],
    "Dana": [
        {
            "age": 62,
            "sex": "female",
            "country": "PL",
            "height_cm": 160,
            "weight_kg": 82,
            "diabetes": "yes",
            "age_at_diabetes_diagnosis": 55,
            "hba1c": 7.9,
            "systolic_bp": 144,
            "diastolic_bp": 84,
            "total_cholesterol": 215,
            **LABS,
        },
        {"hba1c": 7.1, "weight_kg": 79, "systolic_bp": 134},
    ],
    "Eli": [
        {
            "age": 48,
            "sex": "male",
            "height_cm": 182,
            "weight_kg": 104,
            "systolic_bp": 186,
            "diastolic_bp": 112,
        }
    ],
}
REVIEWED = ("Dana",)


def add_history(name: str, patient: User, clinician: User) -> None:
    """The checks are dated back but entered today, so no deadline has passed."""
    checks, answers = PATIENTS[name], dict(WELL)
    patient.shares.create(clinician=clinician)
    for index, changes in enumerate(checks):
        answers |= changes
        day = PastDay(patient, moment(182 * (len(checks) - 1 - index) + 3, 10))
        check = day.check(answers)
        if name in REVIEWED:
            day.review(check, clinician, "An invented note: let us go over this at your next visit.")
