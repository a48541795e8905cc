"""The rules of the band, all in one place. A person's band is the most cautious rule that applies to them."""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from ml.band import Band
from ml.guidelines.scores import Scores
from ml.inputs.people import People
from ml.inputs.units import CHOLESTEROL_MMOL

PREVENT_ASCVD_CUTS = {Band.LOW: 0, Band.BORDERLINE: 0.03, Band.RAISED: 0.05, Band.HIGH: 0.10}
PREVENT_TOTAL_CVD_CUT = 0.075
SCORE2_CUTS = {Band.LOW: 0, Band.BORDERLINE: 0.02, Band.HIGH: 0.10}
THIRTY_YEAR_CUT = 0.10
SCORED = ("score2", "prevent", "no_guideline")  # exactly one of these applies to anyone who has a score
NONE = -1

Reasons = dict[str, np.ndarray]  # for each rule, the band that it gives each person, or NONE


def has_severe_blood_pressure(people: People) -> np.ndarray:
    return (people["systolic_bp"] >= 180) | (people["diastolic_bp"] >= 120)


def has_high_blood_pressure(people: People) -> np.ndarray:
    return (people["systolic_bp"] >= 140) | (people["diastolic_bp"] >= 90)


def from_guidelines(people: People, scores: Scores) -> Reasons:
    """Every rule that needs no model."""

    def score(name: str) -> np.ndarray:
        return scores[name].values if name in scores else np.full(len(people), np.nan)

    floors = {
        "severe_blood_pressure": (Band.HIGH, has_severe_blood_pressure(people)),
        "known_disease": (Band.HIGH, people.has_cvd),
        "chest_pain": (Band.RAISED, people["chest_pain_exertional"] == 1),
        "very_high_cholesterol": (Band.RAISED, people["total_cholesterol"] > CHOLESTEROL_MMOL.to_standard(8)),
        "kidney": (Band.RAISED, people["egfr"] < 60),
        "high_blood_pressure": (Band.BORDERLINE, has_high_blood_pressure(people)),
        "smoking": (Band.BORDERLINE, people.smokes),
        "diabetes": (Band.BORDERLINE, people["diabetes"] == 1),
        "thirty_year_risk": (Band.BORDERLINE, score("prevent_ascvd_30y") >= THIRTY_YEAR_CUT),
    }
    by_score2 = _graded(score("score2_10y"), SCORE2_CUTS)
    by_prevent = prevent_band(score("prevent_ascvd_10y"), score("prevent_cvd_10y"))
    return {name: np.where(who, band, NONE) for name, (band, who) in floors.items()} | {
        "score2": by_score2,
        "prevent": np.where(by_score2 == NONE, by_prevent, NONE),
    }


def with_model(reasons: Reasons, heart_death: np.ndarray, cuts: Sequence[float]) -> Reasons:
    """Where no guideline score can be computed, our model stands in, with cut-offs matched to PREVENT's."""
    unscored = (reasons["score2"] == NONE) & (reasons["prevent"] == NONE)
    by_model = _graded(heart_death, dict(zip(Band, (0, *cuts), strict=True)))
    return reasons | {"no_guideline": np.where(unscored, by_model, NONE)}


def prevent_band(ascvd: np.ndarray, total_cvd: np.ndarray) -> np.ndarray:
    return np.maximum(
        _graded(ascvd, PREVENT_ASCVD_CUTS), np.where(total_cvd >= PREVENT_TOTAL_CVD_CUT, Band.RAISED, NONE)
    )


def most_cautious(bands: Iterable[np.ndarray]) -> np.ndarray:
    return np.maximum.reduce(list(bands))


def for_person(reasons: Reasons, row: int) -> dict[str, Band]:
    return {name: Band(bands[row]) for name, bands in reasons.items() if bands[row] != NONE}


def _graded(risk: np.ndarray, cuts: Mapping[Band, float]) -> np.ndarray:
    bands = np.full(len(risk), NONE)
    for band, start in cuts.items():
        bands[risk >= start] = band
    return bands
