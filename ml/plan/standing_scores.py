"""The scores that stand today."""

from collections.abc import Collection

from ml.estimate import PersonEstimate
from ml.guidelines import mesa, scores
from ml.inputs.people import People
from ml.plan import score_band, sources, treatment
from ml.plan.case import Case
from ml.plan.types import Reason, Score
from ml.tabular.features import MODEL_INPUTS
from ml.wording import gettext_noop as _
from ml.wording import message

# Besides those that all of them share.
FURTHER_INPUTS = {
    "prevent": ("bmi", "sdi_decile"),
    "score2": ("age_at_diabetes_diagnosis",),
    "pce": ("race_ethnicity",),
    "framingham": ("bmi",),
    "smart2": (*treatment.DISEASES, "hs_crp", "years_since_first_event", "antithrombotic"),
    "mesa": ("calcium_score", "race_ethnicity", "family_heart_attack"),
}
FROM_OUR_MODEL = ("heart_death_10y", "heart_age")
PERCENTILE_SPANS = {0: "0–25", 25: "25–50", 50: "50–75", 75: "75–90", 90: "90–100"}


def standing_scores(case: Case, offered: Collection[str]) -> dict[str, Score]:
    """Guideline scores are worked out afresh. Our model's stand until one of its inputs is newer."""
    person, found = _today(case), {}
    for family in offered:
        behind = case.sources((*score_band.INPUTS, *FURTHER_INPUTS[family]))
        for name, estimate in scores.compute(person, [family]).items():
            found[name] = Score(estimate=estimate.for_person(0), **behind)
    inputs = case.history.behind((*MODEL_INPUTS, "pregnant"))
    for name in FROM_OUR_MODEL:
        for fact in case.history.behind([name]):
            if all(each.at <= fact.at for each in inputs):
                own = PersonEstimate(value=case.value(name), remarks=[])
                found[name] = Score(estimate=own, **sources.of_facts([fact]))
    return found


def calcium_percentile(case: Case) -> Reason | None:
    span = PERCENTILE_SPANS.get(mesa.percentile_reached(_today(case))[-1])
    if span is None:
        return None
    return sources.reason(
        message(
            _(
                "Your calcium score is higher than that of %(span)s in 100 people of your age, sex and ethnic group."
            ),
            span=span,
        ),
        message(_("Coronary calcium: MESA percentile %(span)s, for today's age."), span=span),
        case.history.behind(("calcium_score", "age", "sex", "race_ethnicity")),
    )


def _today(case: Case) -> People:
    """Without a calcium score that is only a lower bound, from which a risk would come out too low."""
    person = case.profile.take([-1])
    return person.without("calcium_score") if case.value("calcium_score_at_least") else person
