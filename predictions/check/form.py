import uuid
from datetime import date
from typing import Any

from django import forms
from django.utils.translation import gettext

from ml import wording
from ml.inputs.catalogue import INPUTS, QUANTITIES
from ml.inputs.people import People
from ml.risk.banding import has_severe_blood_pressure
from predictions.check import layout, reading_dates
from predictions.check.fields import field_for
from predictions.check.kind import CHECK
from predictions.check.questions_presenter import CarriedReading, Question, QuestionSection, question
from predictions.check.result import CheckInputs, DatedAnswers, ImportedDraft
from predictions.models import Record

ANSWER_FIELDS = {name: field_for(INPUTS[name]) for name in layout.ASKED}


class HealthForm(forms.Form):
    emergency = forms.CharField(required=False)
    token = forms.UUIDField(required=False, initial=uuid.uuid4)  # tells a double click from a new check

    def __init__(
        self, *args: Any, earlier: Record | ImportedDraft | None, correcting: bool = False, **kwargs: Any
    ) -> None:
        """`earlier` is the check, or the imported file, whose answers the form started from."""
        super().__init__(*args, **kwargs)
        self.fields.update(ANSWER_FIELDS)
        self.earlier_check = earlier if isinstance(earlier, Record) else None
        self.draft = earlier if isinstance(earlier, ImportedDraft) else None
        self.started_from: DatedAnswers | None = (
            CHECK.inputs_of(earlier) if isinstance(earlier, Record) else earlier
        )
        self.correcting = correcting
        self.severe_blood_pressure = False

    def clean(self) -> None:
        for name, (asked_first, answer) in layout.ONLY_AFTER.items():
            # Otherwise it was hidden, and whatever it holds is stale.
            if self.cleaned_data.get(asked_first) != answer:
                self.cleaned_data.pop(name, None)
                self.errors.pop(name, None)
        kept = self._left_alone()
        if "egfr" in kept and "creatinine" in self.answers and "creatinine" not in kept:
            del self.cleaned_data["egfr"]  # or the old figure would win over the new test
        self.person = People.from_answers(self.answers)
        self.severe_blood_pressure = bool(has_severe_blood_pressure(self.person)[0])
        for name, who, problem in self.person.contradictions():
            if who[0]:
                self.add_error(name, wording.render(problem, gettext))

    @property
    def answers(self) -> dict[str, float | str]:
        return {
            name: self.cleaned_data[name] for name in layout.ASKED if self.cleaned_data.get(name) is not None
        }

    @property
    def is_pregnant(self) -> bool:
        return self.cleaned_data.get("pregnant") == "yes"

    def inputs(self, day: date) -> CheckInputs:
        answers, earlier, kept = self.answers, self.started_from, self._left_alone()
        dated = {name: day for reading in layout.READINGS for name in reading if name in answers}
        if earlier:
            dated |= {name: earlier.dated[name] for name in kept}
            if self.correcting or self.draft:  # what they brought in is this check's own
                kept = [name for name in kept if name in earlier.carried]
        return CheckInputs(
            answers=answers,
            typed={name: self[name].value() for name in answers if name in QUANTITIES},
            is_correction=self.correcting,
            dated=dated,
            carried=kept,
            born_by=reading_dates.born_by(self.cleaned_data["age"], day, earlier),
        )

    def _left_alone(self) -> list[str]:
        return (
            reading_dates.left_alone(self.answers, self.started_from, self.data) if self.started_from else []
        )

    def sections(self) -> list[QuestionSection]:
        return [
            QuestionSection(
                str(section.title), [self._question(name) for name in section.names], str(section.intro)
            )
            for section in layout.SECTIONS
        ]

    def _question(self, name: str) -> Question:
        shown = question(self, name)
        shown.conditional = name in layout.ONLY_AFTER
        dated = self.started_from.dated if self.started_from and not self.correcting else {}
        for reading in layout.READINGS:
            if (carried := [each for each in reading if each in dated]) and name == carried[-1]:
                again = reading_dates.again_box(reading)
                shown.carried = CarriedReading(
                    min(dated[each] for each in carried), again, again in self.data
                )
        return shown
