"""What a person is told as they measure at home: advice on one reading, and the protocol for a week."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

import numpy as np

from ml.inputs.people import People
from ml.plan.history import DAYS_A_YEAR
from ml.plan.profile import Profile
from ml.plan.rules.home import EMERGENCIES, OTHER_DANGERS
from ml.plan.rules.rule import RECENT_DAYS, TODAY, Action
from ml.plan.types import Plan, Topic

DANGERS = (*EMERGENCIES, *OTHER_DANGERS)
DAYS_IN_WEEK, READINGS_A_SITTING = 7, 2
LEAST_DAYS, LEAST_READINGS = 3, 12
PAST_CHILDBEARING = 55


@dataclass(frozen=True)
class Protocol:
    """Both take two readings each morning and evening for three to seven days, and discard none."""

    guideline: str
    high_from: tuple[int, int]
    elevated_from: tuple[int, int]


ESC = Protocol("ESC 2024", high_from=(135, 85), elevated_from=(120, 70))
ACC_AHA = Protocol("AHA/ACC 2025", high_from=(130, 80), elevated_from=(120, 80))


@dataclass(frozen=True)
class Advice:
    why: str
    action: Action

    @property
    def is_urgent(self) -> bool:
        return self.action.days == TODAY


class Measured(NamedTuple):
    """The parts of one reading that can be a danger, by their names in the catalogue."""

    home_systolic: float | None
    home_diastolic: float | None
    home_pulse: float | None


def protocol_for(plan: Plan) -> Protocol:
    return ESC if _profile(plan, {}).follows_esc[0] else ACC_AHA


def are_dangerous(plan: Plan, readings: Sequence[Measured]) -> list[bool]:
    people = _profile(plan, *(reading._asdict() for reading in readings))
    return list(map(bool, np.logical_or.reduce([rule.applies(people) for rule in DANGERS])))


def advice_on(plan: Plan, reading: Measured, taken_on: date) -> list[Advice]:
    """The plan's own rules, applied to one reading whether or not it is the latest. The gravest of each topic."""
    person, advice = _profile(plan, reading._asdict()), dict[Topic, Advice]()
    for rule in DANGERS:
        if rule.applies(person)[0] and (action := rule.if_old if _is_old(plan, taken_on) else rule.action):
            advice.setdefault(rule.topic, Advice(rule.text, action))
    return sorted(advice.values(), key=lambda each: each.action.days)


def is_emergency_if_pregnant(plan: Plan, reading: Measured, taken_on: date) -> bool:
    """For someone who may have become pregnant without telling the site."""
    person = _profile(plan, {})
    if person.pregnant[0] or person.male[0] or person["age"][0] >= PAST_CHILDBEARING:
        return False
    if_pregnant = _profile(plan, reading._asdict() | {"pregnant": "yes"})
    return not _is_old(plan, taken_on) and any(rule.applies(if_pregnant)[0] for rule in EMERGENCIES)


def _is_old(plan: Plan, taken_on: date) -> bool:
    return (plan.made_on - taken_on).days > RECENT_DAYS


def _profile(plan: Plan, *readings: Mapping[str, float | str | None]) -> Profile:
    """A row for each reading."""
    known = {name: fact.value for name, fact in plan.facts.items() if name in ("sex", "pregnant", "country")}
    if (age := plan.facts.get("age")) and isinstance(age.value, float | int):
        known["age"] = age.value + (plan.made_on - age.at.date()).days // DAYS_A_YEAR
    return Profile(People.from_answers(*({**known, **reading} for reading in readings)), offered=())
