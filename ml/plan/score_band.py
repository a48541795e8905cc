"""The band that a risk score gives, in such a way that a worse value never lowers it."""

from collections.abc import Collection, Mapping

import numpy as np

from ml.band import Band
from ml.guidelines import scores
from ml.inputs.people import People

NO_BAND = -1
PREVENT_ASCVD_CUTS = {Band.LOW: 0, Band.BORDERLINE: 0.03, Band.RAISED: 0.05, Band.HIGH: 0.10}
PREVENT_TOTAL_CVD_CUT = 0.075
SCORE2_CUTS = {Band.LOW: 0, Band.BORDERLINE: 0.02, Band.RAISED: 0.05, Band.HIGH: 0.10}
SCORE2_VERY_HIGH_CUT = 0.20
THIRTY_YEAR_CUT = 0.10

FAMILIES = ("score2", "prevent")
INPUTS = (
    "age",
    "sex",
    "country",
    "smoking",
    "diabetes",
    "bp_medication",
    "statin",
    *scores.RANGES,
)
# Diabetes changes the equation or switches it off, and at older ages PREVENT falls as cholesterol rises.
# So a person is also scored with each mix of these milder values, and takes the highest band.
MILDER = {"diabetes_type_1": 0, "diabetes": 0, "total_cholesterol": scores.RANGES["total_cholesterol"][0]}


class GuidelineRisk:
    """Scores at the nearest values that the equations cover. They are for rules, and never shown."""

    def __init__(self, people: People, offered: Collection[str]) -> None:
        nearest = _nearest_covered(people)
        variants, owners = _with_milder_variants(nearest)
        computed = scores.compute(variants, [family for family in FAMILIES if family in offered])
        score2, ascvd, total_cvd, ascvd_30y = (
            computed[name].values if name in computed else np.full(len(variants), np.nan)
            for name in ("score2_10y", "prevent_ascvd_10y", "prevent_cvd_10y", "prevent_ascvd_30y")
        )
        bands = np.where(np.isnan(score2), prevent_band(ascvd, total_cvd), graded(score2, SCORE2_CUTS))

        own = slice(len(people))
        self.ascvd, self.total_cvd, self.ascvd_30y = ascvd[own], total_cvd[own], ascvd_30y[own]
        self.has_score, self.has_score2 = bands[own] != NO_BAND, ~np.isnan(score2[own])
        self.band, self.score2 = bands[own].copy(), score2[own].copy()
        np.maximum.at(self.band, owners, bands)
        np.fmax.at(self.score2, owners, score2)
        self.is_beyond_range = np.logical_or.reduce(
            [np.abs(nearest[name] - people[name]) > 0 for name in scores.RANGES]
        )
        self.is_own_band = self.has_score & ~self.is_beyond_range & (self.band == bands[own])


def graded(risk: np.ndarray, cuts: Mapping[Band, float]) -> np.ndarray:
    bands = np.full(len(risk), NO_BAND)
    for band, start in cuts.items():
        bands[risk >= start] = band
    return bands


def prevent_band(ascvd: np.ndarray, total_cvd: np.ndarray) -> np.ndarray:
    by_total = np.where(total_cvd >= PREVENT_TOTAL_CVD_CUT, Band.RAISED, NO_BAND)
    return np.maximum(graded(ascvd, PREVENT_ASCVD_CUTS), by_total)


def _nearest_covered(people: People) -> People:
    nearest = people.without()
    for name, (low, high) in scores.RANGES.items():
        nearest[name] = people[name].clip(None if name in scores.PREVENT_OPTIONAL else low, high)
    return nearest


def _with_milder_variants(people: People) -> tuple[People, np.ndarray]:
    """The people, followed by their variants; and whose each row is."""
    owners = np.arange(len(people))
    for name, milder in MILDER.items():
        count, worse = len(people), np.flatnonzero(people[name] > milder)
        rows = np.concatenate([np.arange(count), worse])
        people, owners = people.take(rows), owners[rows]
        people[name][count:] = milder
    return people, owners
