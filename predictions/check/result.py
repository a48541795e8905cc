"""What a check stores, and what the API gives of it. Its result is `Assessment`, from `ml`."""

from datetime import date

from pydantic import BaseModel

from ml.inputs.catalogue import INPUTS
from ml.inputs.people import People
from predictions.check.answers import FormAnswers

DAYS_A_YEAR = 365.25


class DatedAnswers(FormAnswers):
    """What a new check can start from."""

    catalogue = INPUTS

    dated: dict[str, date]  # the day of each reading
    carried: list[str]  # the readings that were first entered in another check
    born_by: date

    def age_on(self, day: date) -> int:
        return youngest_age(self.born_by, day)

    def dated_before(self, day: date) -> dict[str, date]:
        return {name: since for name, since in self.dated.items() if since < day}


class ImportedDraft(DatedAnswers):
    """A file's values over the last check's. It is never saved: the person confirms it in the form."""

    is_complete = False


class CheckInputs(DatedAnswers):
    is_correction: bool

    @property
    def person(self) -> People:
        return People.from_answers(self.answers)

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
