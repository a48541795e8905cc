"""The figures on the risk model's card, from people whom it never saw."""

from typing import Any

import numpy as np

from ml.band import Band
from ml.inputs.catalogue import CHOICES
from ml.inputs.people import People
from ml.plan import columns, findings, score_band
from ml.plan.profile import Profile
from ml.tabular.risk_model import RiskModel
from ml.tabular.training import gaps, population
from ml.tabular.training.nhanes import HORIZON_MONTHS, Cohort

BOOTSTRAPS = 200


def validate(model: RiskModel, cohort: Cohort) -> dict[str, Any]:
    people = cohort.people
    risk, no_labs = model.predict(people), model.predict(population.without_labs(people))
    age, race = people["age"], people["race_ethnicity"]
    groups = (
        {"women": people.male == 0, "men": people.male == 1}
        | {
            f"age {low}-{high}": (age >= low) & (age < high + 1)
            for low, high in ((20, 59), (60, 79), (80, 85))
        }
        | {name: race == code for code, name in enumerate(CHOICES["race_ethnicity"].options)}
    )
    return {
        "all_adults": _performance(cohort, risk) | {"c_index_95": _c_index_interval(cohort, risk)},
        "without_labs": _performance(cohort, no_labs)
        | {"change_in_mean_risk": _round(no_labs.mean() / risk.mean() - 1)},
        "required_answers_only": _performance(cohort, model.predict(people.without(*gaps.OPTIONAL))),
        "age_alone": {"c_index": _round(c_index(cohort, age))},
        "groups": {
            name: _performance(cohort.take(who), risk[who])
            for name, who in groups.items()
            if cohort.outcome[who].any()
        },
        "beside_prevent": _beside_prevent(cohort, risk, no_labs),
        "band_without_labs": _band_agreement(model, people),
        "band_without_labs_or_blood_pressure": _band_agreement(model, people, "systolic_bp", "diastolic_bp"),
    }


def c_index(cohort: Cohort, risk: np.ndarray) -> float:
    """Harrell's, over ten years; death from another cause ends follow-up."""
    concordant, comparable = _pairs(cohort, risk)
    return float(concordant.sum() / comparable.sum())


def _pairs(cohort: Cohort, risk: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each death, against each person: whether the pair is ranked rightly, and whether it counts."""
    months, deaths = np.minimum(cohort.months, HORIZON_MONTHS), cohort.outcome
    comparable = (months > months[deaths, None]) | ((months == months[deaths, None]) & ~deaths)
    rightly = (risk < risk[deaths, None]) + np.float32(0.5) * (risk == risk[deaths, None])
    return (comparable * rightly).astype(np.float32), comparable.astype(np.float32)


def _c_index_interval(cohort: Cohort, risk: np.ndarray, rival: np.ndarray | None = None) -> list[float]:
    """A bootstrap interval for the C-index, or for its lead over a rival's."""
    concordant, comparable = _pairs(cohort, risk)
    if rival is not None:
        concordant = concordant - _pairs(cohort, rival)[0]
    counts = np.random.default_rng(0).exponential(size=(len(cohort), BOOTSTRAPS)).astype(np.float32)
    above, below = (
        ((pairs @ counts) * counts[cohort.outcome]).sum(axis=0) for pairs in (concordant, comparable)
    )
    return [_round(end) for end in np.quantile(above / below, [0.025, 0.975])]


def _performance(cohort: Cohort, risk: np.ndarray) -> dict[str, Any]:
    observed = np.average(cohort.outcome, weights=cohort.censoring_weights())
    return {
        "people": len(cohort),
        "heart_deaths": int(cohort.outcome.sum()),
        "c_index": _round(c_index(cohort, risk)),
        "observed_over_expected": _round(observed / risk.mean()),
    }


def _beside_prevent(cohort: Cohort, risk: np.ndarray, no_labs: np.ndarray) -> dict[str, Any]:
    _, total = population.prevent_risks(cohort.people)
    _, base = population.prevent_risks(cohort.people.without("uacr", "hba1c"))
    who = ~np.isnan(total)
    same = cohort.take(who)
    rivals = {"ours": risk, "ours_without_labs": no_labs, "prevent": total, "prevent_base": base}
    return {
        "people": len(same),
        "heart_deaths": int(same.outcome.sum()),
        "c_index": {name: _round(c_index(same, values[who])) for name, values in rivals.items()},
        "lead_95": _c_index_interval(same, risk[who], total[who]),
    }


def _band_agreement(model: RiskModel, people: People, *also_unknown: str) -> dict[str, float]:
    ascvd, total = population.prevent_risks(people)
    blind = population.without_labs(people).without(*also_unknown)
    no_floor = _plan_bands(blind, []) == score_band.NO_BAND
    blind["model_band"] = findings.model_bands(model, blind)
    band, informed = _plan_bands(blind, []), _plan_bands(people, ["prevent"])
    raised, applies = band >= Band.RAISED, ~np.isnan(total)
    return {
        "raised_when_total_from_7.5%": _round(raised[total >= score_band.PREVENT_TOTAL_CVD_CUT].mean()),
        "raised_when_total_under_3%": _round(raised[(total < 0.03) & no_floor].mean()),
        "raised_when_ascvd_under_3%": _round(raised[(ascvd < 0.03) & no_floor].mean()),
        "same_band": _round(np.mean(band[applies] == informed[applies])),
        "within_one_band": _round(np.mean(abs(band - informed)[applies] <= 1)),
    }


def _plan_bands(people: People, offered: list[str]) -> np.ndarray:
    return columns.bands(columns.holding(Profile(people, offered)))


def _round(value: Any) -> float:
    return round(float(value), 4)
