"""Why one person's estimate is what it is, found by asking the served model about nearby people."""

import numpy as np

from ml.inputs.catalogue import PRIOR_DISEASES
from ml.inputs.people import People
from ml.stored import Stored
from ml.tabular.risk_model import RiskModel

# A medicine marks the illness that it treats, so it is only ever counted with that illness.
TOPICS = {
    "smoking": ("smoking",),
    "weight": ("bmi", "waist_cm"),
    "blood_pressure": ("systolic_bp", "diastolic_bp"),
    "cholesterol": ("total_cholesterol",),
    "hdl": ("hdl",),
    "blood_sugar": ("hba1c",),
    "diabetes": ("diabetes",),
    "blood_pressure_history": ("told_high_bp", "bp_medication"),
    "pulse": ("pulse", "irregular_pulse"),
    "kidneys": ("egfr", "uacr"),
    "family_history": ("family_history",),
    "past_disease": ("prior_cvd", *PRIOR_DISEASES),
    "breathlessness": ("short_of_breath",),
    "chest_pain": ("chest_pain_ever", "chest_pain_exertional", "chest_pain_severe_30min"),
    "general_health": ("self_rated_health",),
}
# The average person is overweight and has raised blood pressure. Against them, too much would look
# protective, so these are compared with the top of the healthy range instead: (women, men).
HEALTHY_LIMITS = {
    "bmi": (25, 25),
    "waist_cm": (80, 94),
    "systolic_bp": (120, 120),
    "diastolic_bp": (80, 80),
    "total_cholesterol": (193, 193),
    "hdl": (50, 45),
    "hba1c": (5.6, 5.6),
}
# What one visit or test would find out. In each, the model reads a higher value as worse, but for these.
MEASUREMENTS = {
    "blood_pressure": ("systolic_bp", "diastolic_bp"),
    "cholesterol": ("total_cholesterol", "hdl"),
    "blood_sugar": ("hba1c",),
    "kidney_blood": ("egfr",),
    "kidney_urine": ("uacr",),
    "pulse": ("pulse",),
    "waist": ("waist_cm",),
}
LOWER_IS_WORSE = ("hdl", "egfr")


class SharpestMeasurement(Stored):
    """A test that was left out, and the estimate if it gave a good result or a bad one."""

    test: str  # a key of MEASUREMENTS
    low: float
    high: float


def effects(model: RiskModel, person: People) -> dict[str, float]:
    """For each topic that was answered: the estimate, over the estimate with a reference answer in its place.

    The reference is the healthy limit where there is one, and otherwise the model's own expectation.
    """
    answered = {
        topic: [name for name in names if not np.isnan(person[name][0])] for topic, names in TOPICS.items()
    }
    answered = {topic: names for topic, names in answered.items() if names}
    variants = person.take([0] * (len(answered) + 1))
    for row, names in enumerate(answered.values(), start=1):
        for name in names:
            variants[name][row] = HEALTHY_LIMITS[name][person.male[0]] if name in HEALTHY_LIMITS else np.nan
    own, *others = model.predict(variants)
    ratios = {topic: float(own / other) for topic, other in zip(answered, others, strict=True)}
    if ratios.get("weight", 1) < 1 and not has_healthy_weight(person):
        del ratios["weight"]  # a slim waist must not be credited to a heavy or a starved body
    return ratios


def has_healthy_weight(person: People) -> bool:
    waist_limit = HEALTHY_LIMITS["waist_cm"][person.male[0]]
    return bool(18.5 <= person["bmi"][0] < 25 and not person["waist_cm"][0] > waist_limit)


def sharpest_measurement(model: RiskModel, person: People) -> SharpestMeasurement | None:
    """The missing measurement that could move the estimate most, with how far.

    The two ends are the 10th and 90th percentiles among people of the same age and sex.
    """
    missing = {
        test: [name for name in names if np.isnan(person[name][0])] for test, names in MEASUREMENTS.items()
    }
    missing = {test: names for test, names in missing.items() if names}
    if not missing:
        return None
    variants = person.take([0] * 2 * len(missing))
    for index, names in enumerate(missing.values()):
        for name in names:
            ends = model.typical(name, person)[0]
            variants[name][2 * index : 2 * index + 2] = ends[::-1] if name in LOWER_IS_WORSE else ends
    risks = model.predict(variants).reshape(-1, 2)
    widest = int(np.argmax(risks[:, 1] - risks[:, 0]))
    return SharpestMeasurement(test=list(missing)[widest], low=risks[widest, 0], high=risks[widest, 1])
