"""What the diary is given, and what its records store. The readings themselves are rows of `Reading`."""

from datetime import date, timedelta
from typing import Literal, Self

from django.utils import timezone
from django.utils.translation import gettext as _
from pydantic import AwareDatetime, model_validator

from accounts.wording import say
from ml.inputs.catalogue import QUANTITIES
from ml.plan.home_monitoring import Measured
from ml.stored import Stored
from predictions.models import Reading

MEASURES = ("systolic_bp", "diastolic_bp", "pulse", "weight_kg")
EARLIEST_YEAR = 1970
CLOCK_ERROR = timedelta(minutes=10)


class DiaryInputs(Stored):
    """A record holds the readings typed for one month, or all those of one import."""

    month: date | None = None  # its first day
    source: str = ""  # what an import was, such as "Apple Health"
    count: int = 0
    dangerous_count: int = 0


class NewReading(Stored):
    """In the catalogue's standard units. Each error's text is a sentence for the person."""

    taken_at: AwareDatetime  # in the time zone where it was taken
    systolic_bp: float | None = None
    diastolic_bp: float | None = None
    pulse: float | None = None
    weight_kg: float | None = None
    weight_unit: Literal["kg", "lb", "st"] = "kg"  # the one to show it in

    @model_validator(mode="after")
    def is_possible(self) -> Self:
        given = {name: value for name in MEASURES if (value := getattr(self, name)) is not None}
        if not given:
            raise ValueError(_("Enter a blood pressure, a pulse or a weight."))
        for name, value in given.items():
            declared = QUANTITIES[name]
            if not declared.low <= value <= declared.high:
                raise ValueError(say(declared.out_of_range(declared.units[0])))
        if ("systolic_bp" in given) != ("diastolic_bp" in given):
            raise ValueError(_("A blood pressure needs both its top and its bottom number."))
        if "systolic_bp" in given and given["systolic_bp"] <= given["diastolic_bp"]:
            raise ValueError(_("The top number must be higher than the bottom one."))
        if self.taken_at.year < EARLIEST_YEAR or self.taken_at > timezone.now() + CLOCK_ERROR:
            raise ValueError(_("The date and time must be between 1970 and now."))
        return self

    @property
    def fingerprint(self) -> str:
        """Its minute and its main value, on which two apps' exports of one reading agree."""
        minute = int(self.taken_at.timestamp() // 60)
        if self.systolic_bp:
            return f"{minute} {self.systolic_bp:.0f}/{self.diastolic_bp:.0f}"
        return f"{minute} {self.weight_kg:.1f} kg" if self.weight_kg else f"{minute} {self.pulse:.0f} bpm"


def measured(reading: NewReading | Reading) -> Measured:
    return Measured(reading.systolic_bp, reading.diastolic_bp, reading.pulse)
