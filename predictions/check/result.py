"""What a check stores, and what the API gives of it. Its result is `CheckResult`, from `ml`."""

from datetime import date, datetime
from functools import cached_property
from typing import NamedTuple

from pydantic import BaseModel

from ml.inputs.catalogue import INPUTS
from ml.inputs.home import HOME_AVERAGE
from ml.inputs.people import People
from ml.plan.facts import BLOOD_PRESSURE, BloodPressure, fact_values
from predictions.check.answers import FormAnswers

DAYS_A_YEAR = 365.25


class Origin(NamedTuple):
    """When a reading was measured, and when it was first entered."""

    at: datetime
    entered_at: datetime
    is_home_average: bool = False


class DatedAnswers(FormAnswers):
    """What a new check can start from."""

    catalogue = INPUTS

    dated: dict[str, date]  # the day of each reading
    carried: dict[str, Origin]  # the readings that were first entered in another record
    born_by: date

    @property
    def has_home_average(self) -> bool:
        """It stands in for a blood pressure from a clinic."""
        return any(origin.is_home_average for origin in self.carried.values())

    def age_on(self, day: date) -> int:
        return youngest_age(self.born_by, day)

    def dated_before(self, day: date) -> dict[str, date]:
        return {name: since for name, since in self.dated.items() if since < day}


class Draft(DatedAnswers):
    """What a new form is filled in with. It is never saved: the person confirms it."""

    is_complete = False


class CheckInputs(DatedAnswers):
    is_correction: bool

    @property
    def stated(self) -> dict[str, float | str]:
        """The answers, with what the form knew without asking."""
        return self.answers | ({HOME_AVERAGE: "yes"} if self.has_home_average else {})

    @property
    def person(self) -> People:
        return People.from_answers(self.stated)

    def parts_of(self, fact_name: str) -> list[str]:
        """The answers that make a fact."""
        names = BloodPressure._fields if fact_name in (BLOOD_PRESSURE, HOME_AVERAGE) else (fact_name,)
        return [name for name in names if name in self.answers]

    @cached_property
    def measured_on(self) -> dict[str, date]:
        """The day of each fact that is a reading."""
        return {
            name: max(days)
            for name in fact_values(self.stated)
            if (days := [self.dated[part] for part in self.parts_of(name) if part in self.dated])
        }

    @property
    def age(self) -> float:
        return self.quantity("age")

    @property
    def sex(self) -> str:
        return str(self.answers["sex"])

    @property
    def smoking(self) -> str:
        return str(self.answers["smoking"])

    @property
    def is_pregnant(self) -> bool:
        return self.said_yes("pregnant")


class PublishedRisk(BaseModel):
    value: float | None
    remarks: list[str]


class PublishedCheck(BaseModel):
    risks: dict[str, PublishedRisk]
    heart_attack_or_stroke: str | None  # which of `risks` stands for it
    heart_age: str | None
    next_step: str | None
    why: list[str]
    also: list[str]


def youngest_age(born_by: date, day: date) -> int:
    return int((day - born_by).days / DAYS_A_YEAR)
