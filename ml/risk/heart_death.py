"""To whom our model applies, and how sure it is."""

import numpy as np

from ml.estimate import Estimate, Limits
from ml.inputs.home import HOME_AVERAGE, USES_HOME_AVERAGE
from ml.inputs.people import People
from ml.tabular.risk_model import YOUNGEST, RiskModel, probability
from ml.wording import gettext_noop as _

ROUGH_FROM_AGE = 80
T_95_FOR_TEN_MEMBERS = 2.262


def population_limits(people: People) -> Limits:
    return (
        Limits(people)
        .unless(people["age"] < YOUNGEST, _("These estimates are only for adults aged 20 or over."))
        .unless(
            people["pregnant"] == 1,
            _("These estimates do not apply in pregnancy. Check again three months after the birth."),
        )
    )


def estimate(model: RiskModel, people: People) -> Estimate:
    limits = population_limits(people).noting(
        people["age"] >= ROUGH_FROM_AGE,
        _("From age 80 this estimate is rough, as the survey did not record exact ages past that."),
    )
    limits = limits.noting(people.has_any(HOME_AVERAGE), USES_HOME_AVERAGE)
    for name, (low, high) in model.seen_ranges.items():
        limits = limits.within(name, low, high)
    return limits.on(model.predict(people))


def interval(model: RiskModel, people: People) -> np.ndarray:
    """The 95% range that comes from having learnt from one survey and not another. Shaped (person, 2)."""
    members = model.member_log_odds(people)
    margin = T_95_FOR_TEN_MEMBERS * members.std(axis=1, ddof=1)
    return probability(members.mean(axis=1, keepdims=True) + np.outer(margin, [-1, 1]))
