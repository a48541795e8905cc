"""What the served model needs to know about people in general. Summaries only: no row is kept."""

import numpy as np

from ml.band import Band
from ml.guidelines import scores
from ml.inputs.catalogue import LABS, QUANTITIES
from ml.inputs.people import People
from ml.plan import score_band
from ml.risk.explain import MEASUREMENTS
from ml.risk.heart_death import ROUGH_FROM_AGE
from ml.tabular.features import MODEL_INPUTS
from ml.tabular.risk_model import OLDEST, YOUNGEST
from ml.tabular.training.nhanes import Cohort

RISK_WINDOW_YEARS = 2
MEASUREMENT_WINDOW_YEARS = 6
SENSITIVITY_SOUGHT = 0.95


def summaries(cohort: Cohort, risk: np.ndarray) -> dict[str, list[object]]:
    """By sex and age: the mean risk, and the 10th and 90th percentiles of each measurement."""

    def peers(window: float) -> list[list[np.ndarray]]:
        # From 80, ages are top-coded, so those people form one group.
        distance = np.minimum(cohort.people["age"], ROUGH_FROM_AGE + 2)
        ages = np.minimum(np.arange(YOUNGEST, OLDEST + 1), ROUGH_FROM_AGE + 2)
        return [
            [
                cohort.survey_weight
                * (cohort.people.male == male)
                * np.exp(-(((distance - age) / window) ** 2) / 2)
                for age in ages
            ]
            for male in (0, 1)
        ]

    tables = {
        "mean_risk": np.array(
            [[np.average(risk, weights=w) for w in sex] for sex in peers(RISK_WINDOW_YEARS)]
        )
    }
    wide = np.array(peers(MEASUREMENT_WINDOW_YEARS))
    for name in (name for names in MEASUREMENTS.values() for name in names):
        order = np.argsort(cohort.people[name])[: np.isfinite(cohort.people[name]).sum()]
        share = wide[..., order].cumsum(axis=-1) / wide[..., order].sum(axis=-1, keepdims=True)
        ends = np.stack([(share < level).sum(axis=-1) for level in (0.1, 0.9)], axis=-1)
        tables[name] = cohort.people[name][order][ends]
    return {name: table.round(6).tolist() for name, table in tables.items()}


def seen_ranges(people: People) -> dict[str, list[float]]:
    """Beyond what anyone in the cohort had, the model has nothing to say."""
    measured = [name for name in MODEL_INPUTS if name in QUANTITIES and name != "age"]
    return {
        name: [float(np.floor(np.nanmin(people[name]))), float(np.ceil(np.nanmax(people[name])))]
        for name in measured
    }


def prevent_risks(people: People) -> tuple[np.ndarray, np.ndarray]:
    """Ten-year ASCVD and total CVD, NaN where PREVENT does not apply."""
    computed = scores.compute(people, ["prevent"])
    return computed["prevent_ascvd_10y"].values, computed["prevent_cvd_10y"].values


def band_cuts(people: People, risk_without_labs: np.ndarray) -> list[float]:
    """Where borderline, raised and high start, so that each band holds as many people as PREVENT's does.

    Raised then moves down, if need be, to catch nearly everyone whose total risk calls for treatment.
    """
    ascvd, total = prevent_risks(people)
    applies = ~np.isnan(ascvd)
    bands, risk = score_band.prevent_band(ascvd, total)[applies], risk_without_labs[applies]
    borderline, raised, high = (float(np.quantile(risk, np.mean(bands < band))) for band in list(Band)[1:])
    catching = float(
        np.quantile(risk[total[applies] >= score_band.PREVENT_TOTAL_CVD_CUT], 1 - SENSITIVITY_SOUGHT)
    )
    return [min(borderline, catching), min(raised, catching), high]


def without_labs(people: People) -> People:
    return people.without(*LABS)
