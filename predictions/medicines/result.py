"""What a medicine's record stores."""

from datetime import date
from typing import Annotated, Self

from django.utils.translation import gettext as _
from pydantic import AwareDatetime, StringConstraints, model_validator

from ml.medicines import MedicineClass, classes_of
from ml.stored import Stored

LONGEST_TEXT = 200
EARLIEST_YEAR = 1900


class Medicine(Stored):
    name: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=LONGEST_TEXT)]
    dose: Annotated[str, StringConstraints(strip_whitespace=True, max_length=LONGEST_TEXT)] = ""
    started_on: date | None = None
    stopped_on: date | None = None
    is_stopped: bool = False  # it can be so without a known day
    stated_at: AwareDatetime | None = None  # when this was last known to be true, if not when it was entered
    stop_noted_at: AwareDatetime | None = None  # when it was marked as stopped, having been listed as taken

    @model_validator(mode="after")
    def is_in_order(self) -> Self:
        if self.stopped_on and not self.is_stopped:
            raise ValueError(_("A medicine that you still take has no day on which it stopped."))
        if self.started_on and self.stopped_on and self.stopped_on < self.started_on:
            raise ValueError(_("The day it stopped cannot be before the day it started."))
        if any(day and day.year < EARLIEST_YEAR for day in (self.started_on, self.stopped_on)):
            raise ValueError(_("Check the year. It needs all four digits."))
        return self

    @property
    def classes(self) -> tuple[MedicineClass, ...]:
        return classes_of(self.name, self.dose)

    @property
    def in_full(self) -> str:
        return f"{self.name} {self.dose}".strip()

    @property
    def identity(self) -> tuple[str, str, date | None]:
        """Two with the same are one course of one medicine."""
        return self.name.casefold(), self.dose.casefold(), self.started_on
