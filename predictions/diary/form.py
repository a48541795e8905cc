from datetime import date, datetime
from datetime import time as time_of_day
from typing import Any

from django import forms
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from pydantic import ValidationError

from ml.inputs.catalogue import QUANTITIES
from ml.plan.home_monitoring import Measured
from predictions.check.answers import EnteredQuantity
from predictions.check.fields import QuantityAnswer
from predictions.check.questions_presenter import Question, question
from predictions.diary.result import MEASURES, NewReading
from predictions.form_parts import DayField, sentences_in
from predictions.models import Reading

WEIGHT = QUANTITIES["weight_kg"]


class ReadingForm(forms.Form):
    day = DayField(gettext_lazy("Date"))
    time = forms.TimeField(
        label=gettext_lazy("Time"),
        required=False,
        widget=forms.TimeInput({"type": "time"}, "%H:%M"),
        error_messages={"invalid": gettext_lazy("Enter a time such as 07:30.")},
    )

    reading: NewReading  # once it is valid

    def __init__(self, data: Any, *, weight_unit: str = "", correcting: Reading | None = None) -> None:
        blank = {"weight_kg": EnteredQuantity(unit=weight_unit)}
        super().__init__(data, initial=_as_entered(correcting) if correcting else blank)
        self.correcting = correcting
        for name in MEASURES:
            self.fields[name] = QuantityAnswer(QUANTITIES[name])
            self.fields[name].required = False
        self.order_fields(MEASURES)

    def questions(self) -> list[Question]:
        return [question(self, name) for name in MEASURES]

    @property
    def measured(self) -> Measured:
        """As far as it could be read, so that a slip elsewhere does not hold back urgent advice."""
        top, bottom, pulse = map(self.cleaned_data.get, ("systolic_bp", "diastolic_bp", "pulse"))
        if top and bottom and top < bottom:  # each is in the other's box
            top, bottom = bottom, top
        return Measured(top, bottom, pulse)

    def clean(self) -> None:
        data = self.cleaned_data
        if self.errors:
            return
        if self.correcting and data["day"] is None:
            self.add_error("day", _("Enter the date on which you took it."))
            return
        if data["time"] is None and (data["day"] or self.correcting):
            self.add_error("time", _("Enter the time as well. Your best guess will do."))
            return
        typed = self["weight_kg"].value()
        unit = WEIGHT.unit_named(typed.unit) or WEIGHT.units[0]
        try:
            self.reading = NewReading.model_validate(
                {name: data[name] for name in MEASURES}
                | {"taken_at": self._taken_at(data["day"], data["time"]), "weight_unit": unit.label}
            )
        except ValidationError as error:
            raise forms.ValidationError(sentences_in(error)) from error

    def _taken_at(self, day: date | None, clock: time_of_day | None) -> datetime:
        if clock is None:
            return timezone.localtime()
        typed = datetime.combine(day or timezone.localdate(), clock)
        if (old := self.correcting) and typed == datetime.combine(old.day, old.time).replace(
            second=0, microsecond=0
        ):
            return old.clock_time  # it may have been taken in another time zone
        return timezone.make_aware(typed)


def _as_entered(reading: Reading) -> dict[str, Any]:
    initial: dict[str, Any] = {"day": reading.day, "time": reading.time}
    for name in ("systolic_bp", "diastolic_bp", "pulse"):
        if value := getattr(reading, name):
            initial[name] = EnteredQuantity(f"{value:g}")
    return initial | {"weight_kg": _weight_as_entered(reading)}


def _weight_as_entered(reading: Reading) -> EnteredQuantity:
    unit = WEIGHT.unit_named(reading.weight_unit) or WEIGHT.units[0]
    if reading.weight_kg is None:
        return EnteredQuantity(unit=unit.label)
    if unit.part:
        pounds = round(unit.part.from_standard(reading.weight_kg), 2)
        whole, part = divmod(pounds, round(unit.scale / unit.part.scale))
        return EnteredQuantity(f"{whole:g}", unit.label, f"{part:g}")
    return EnteredQuantity(f"{round(unit.from_standard(reading.weight_kg), 2):g}", unit.label)
