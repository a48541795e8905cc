"""The plan: a pure function of the facts and the date."""

from collections.abc import Collection, Iterable, Mapping
from datetime import UTC, date, datetime, time

from ml.band import Band
from ml.inputs.catalogue import CATALOGUE
from ml.plan import columns, for_clinicians, treatment
from ml.plan.case import Case
from ml.plan.conditions import conditions
from ml.plan.facts import Fact, fact_values
from ml.plan.home_average import with_home_averages
from ml.plan.listed_medicines import with_medicine_answers
from ml.plan.rules import home
from ml.plan.rules.risk import NOTES
from ml.plan.score_band import NO_BAND
from ml.plan.standing_scores import calcium_percentile, standing_scores
from ml.plan.steps import Closed, steps
from ml.plan.suggestions import HABITS, QUESTIONS, suggestions
from ml.plan.targets import targets
from ml.plan.types import Plan, Reason, Triage


def plan(
    facts: Iterable[Fact], today: date, *, offered: Collection[str], closed: Closed | None = None
) -> Plan:
    """`offered` names the families of scores that the site uses. A moment's day is that of its own time zone."""
    case = case_of(facts, today, offered=offered, closed=closed)
    return Plan(
        **dict(triage(case, closed)),
        notes=notes(case),
        targets=targets(case),
        questions=suggestions(case, QUESTIONS),
        habits=suggestions(case, HABITS),
        conditions=conditions(case),
        scores=standing_scores(case, offered),
        calcium_percentile=calcium_percentile(case),
        statin=for_clinicians.medicine_advice(case, treatment.STATIN),
        bp_medicine=for_clinicians.medicine_advice(case, treatment.BP_MEDICINE),
        risk_enhancers=for_clinicians.risk_enhancers(case),
        stroke_risk=for_clinicians.stroke_risk(case),
        facts={fact.name: fact for fact in reversed(case.history.behind(CATALOGUE))},
    )


def case_of(
    facts: Iterable[Fact], today: date, *, offered: Collection[str], closed: Closed | None = None
) -> Case:
    closings = closed.values() if closed else ()
    return Case(with_home_averages(with_medicine_answers(list(facts)), closings), today, offered)


def triage(case: Case, closed: Closed | None = None) -> Triage:
    band = int(columns.bands(case.holds)[-1])
    return Triage(
        made_on=case.today,
        band=None if band == NO_BAND else Band(band),
        band_is_at_least=NO_BAND < band < Band.HIGH and case.now(lambda p: p.score_band == NO_BAND),
        # A low score must not reassure beside anything that outweighs it.
        reasons=case.reasons(rule for rule in case.fired if rule.band != Band.LOW or band == Band.LOW),
        steps=steps(case, closed or {}),
    )


def notes(case: Case) -> list[Reason]:
    return case.reasons(case.true_of((*NOTES, *home.NOTES)))


def plan_for_answers(
    answers: Mapping[str, float | str | None], day: date, *, offered: Collection[str], record_id: str = ""
) -> Plan:
    """The plan for one check alone, on its own day. Add what our model found to the answers, once it has run."""
    return plan(facts_of_answers(answers, day, {}, record_id), day, offered=offered)


def facts_of_answers(
    answers: Mapping[str, float | str | None], day: date, measured_on: Mapping[str, date], record_id: str = ""
) -> list[Fact]:
    """`measured_on` dates the facts that are older than the check."""
    entered_at = datetime.combine(day, time(), UTC)
    at = {name: datetime.combine(on, time(), UTC) for name, on in measured_on.items()}
    return [
        Fact(name, value, at.get(name, entered_at), entered_at, record_id)
        for name, value in fact_values(answers).items()
    ]
