"""One person's scores: the guidelines' at once, and our model's from a worker."""

import math
from collections.abc import Iterable
from typing import TypeVar

from pydantic import Field

from ml.estimate import PersonEstimate
from ml.guidelines import scores
from ml.inputs.people import People
from ml.risk import explain, heart_age, heart_death, what_if
from ml.risk.what_if import WhatIf
from ml.stored import Stored
from ml.tabular.risk_model import OLDEST, RiskModel
from ml.wording import gettext_noop, message

HEADLINES = (
    "score2_10y",
    "prevent_ascvd_10y",
    "smart2_10y",
)  # for heart attack or stroke, in order of preference
SWITCHED_OFF = message(gettext_noop("This site has switched our model off."))


class Derived(Stored):
    bmi: float
    egfr: float | None
    ldl: float | None


class ExplainedEstimate(PersonEstimate):
    """Our model's estimate of heart death, where it gives one."""

    value: float
    interval: tuple[float, float]
    peers: float  # the mean for that age and sex
    heart_age: int | None
    effects: dict[str, float]  # by topic, as `explain.effects` gives them
    sharpest: explain.SharpestMeasurement | None


class Assessment(Stored):
    scores: dict[str, PersonEstimate]  # those that the site offered, and are meant for this person
    headline: str | None  # the score that stands for heart attack or stroke
    derived: Derived
    what_if: WhatIf | None  # None for a child or in pregnancy
    # None until a worker has asked the model.
    heart_death: ExplainedEstimate | PersonEstimate | None = Field(
        default=None, exclude_if=lambda own: own is None
    )

    @property
    def heart_attack_or_stroke(self) -> PersonEstimate | None:
        return self.scores[self.headline] if self.headline else None

    @property
    def explained(self) -> ExplainedEstimate | None:
        return self.heart_death if isinstance(self.heart_death, ExplainedEstimate) else None


AnyAssessment = TypeVar("AnyAssessment", bound=Assessment)


def from_guidelines(person: People, offered: Iterable[str]) -> Assessment:
    pair = what_if.with_ideal_twin(person)
    computed = scores.compute(pair, offered)
    meant = scores.meant_for(person)
    own = {name: score.for_person(0) for name, score in computed.items() if meant.get(name, True)}
    headline = next((name for name in HEADLINES if name in own and own[name].value), None)
    risk, ideal_risk = map(_known, computed[headline].values) if headline else (None, None)
    applies = heart_death.population_limits(person).applies[0]
    return Assessment(
        scores=own,
        headline=headline,
        derived=Derived(bmi=person["bmi"][0], egfr=_known(person["egfr"][0]), ldl=_known(person["ldl"][0])),
        what_if=what_if.table(person, risk, ideal_risk) if applies else None,
    )


def with_model(so_far: AnyAssessment, model: RiskModel, person: People) -> AnyAssessment:
    estimate = heart_death.estimate(model, person)
    own = estimate.for_person(0)
    if own.value is None:
        return so_far.model_copy(update={"heart_death": own})
    age = person["age"][0]
    years = int(heart_age.years(model, person, estimate.values)[0]) if age <= OLDEST else None
    explained = ExplainedEstimate(
        value=own.value,
        remarks=own.remarks,
        interval=heart_death.interval(model, person)[0].tolist(),
        peers=model.typical("mean_risk", person)[0],
        heart_age=years,
        effects=explain.effects(model, person),
        sharpest=explain.sharpest_measurement(model, person),
    )
    return so_far.model_copy(update={"heart_death": explained})


def with_model_switched_off(so_far: AnyAssessment) -> AnyAssessment:
    return so_far.model_copy(update={"heart_death": PersonEstimate(value=None, remarks=[SWITCHED_OFF])})


def _known(value: float) -> float | None:
    return None if math.isnan(value) else float(value)
