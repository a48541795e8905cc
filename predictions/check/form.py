import uuid
from datetime import date
from typing import Any

from django import forms
from django.utils.formats import date_format
from django.utils.translation import gettext, gettext_lazy

from accounts.wording import say
from ml.inputs.catalogue import INPUTS, QUANTITIES
from ml.inputs.people import People
from ml.plan.rules.pregnancy import needs_hospital_now
from ml.plan.rules.vital_signs import has_severe_blood_pressure
from predictions.check import labels, layout, reading_dates
from predictions.check.answers import EnteredQuantity
from predictions.check.codes import PRESSURES
from predictions.check.fields import field_for
from predictions.check.kind import CHECK
from predictions.check.questions_presenter import CarriedReading, Question, QuestionSection, question
from predictions.check.result import CheckInputs, DatedAnswers, Draft
from predictions.models import Record

ANSWER_FIELDS = {name: field_for(INPUTS[name]) for name in layout.ASKED}
EMERGENCY_UNANSWERED = gettext_lazy("Say whether you have any of these emergency signs right now.")


def as_meant(answers: dict[str, float | str]) -> dict[str, float | str]:
    """For urgent advice on a form that will be refused: a top number below the bottom is in the other's box."""
    numbers = sorted((answers[name] for name in PRESSURES if name in answers), reverse=True)
    return answers | dict(zip(PRESSURES, numbers, strict=True)) if len(numbers) == 2 else answers


class HealthForm(forms.Form):
    emergency = forms.ChoiceField(
        choices=[("yes", "yes"), ("no", "no")],
        required=False,
        error_messages=dict.fromkeys(("required", "invalid_choice"), EMERGENCY_UNANSWERED),
    )
    token = forms.UUIDField(required=False, initial=uuid.uuid4)  # tells a double click from a new check

    def __init__(
        self, *args: Any, earlier: Record | Draft | None, is_addition: bool = False, **kwargs: Any
    ) -> None:
        """`earlier` is what the form was filled in with: a draft, or the check that it corrects or adds to."""
        super().__init__(*args, **kwargs)
        self.is_addition = is_addition
        self.fields.update(ANSWER_FIELDS)
        self.corrected_check = earlier if isinstance(earlier, Record) else None
        self.draft = earlier if isinstance(earlier, Draft) else None
        self.started_from: DatedAnswers | None = (
            CHECK.inputs_of(earlier) if isinstance(earlier, Record) else earlier
        )
        self.severe_blood_pressure = self.needs_hospital_now = False
        self._old_readings: dict[str, date] = {}

    def stops_for_emergency(self) -> bool:
        if is_emergency := self.data.get("emergency") == "yes":
            self.errors.clear()  # nothing may stand between them and the phone
        return bool(is_emergency)

    def clean(self) -> None:
        for name, (asked_first, answer) in layout.ONLY_AFTER.items():
            # Otherwise it was hidden, and whatever it holds is stale.
            if self.cleaned_data.get(asked_first) != answer:
                self.cleaned_data.pop(name, None)
                self.errors.pop(name, None)
        if self.started_from:
            self._find_old_readings(self.started_from)
        person, meant = People.from_answers(self.answers), as_meant(self.answers)
        judged = person if meant == self.answers else People.from_answers(meant)
        self.severe_blood_pressure = bool(has_severe_blood_pressure(judged)[0])
        self.needs_hospital_now = bool(needs_hospital_now(judged)[0])
        for name, who, problem in person.contradictions():
            if who[0]:
                self.add_error(name, say(problem))

    def _find_old_readings(self, earlier: DatedAnswers) -> None:
        sent = Draft(answers=self.answers, typed=self._typed(), dated={}, carried={}, born_by=earlier.born_by)
        self._old_readings = {
            name: earlier.dated[name] for name in reading_dates.left_alone(sent, earlier, self.data)
        }
        for name in reading_dates.outdated(sent.answers, self._old_readings):
            del self._old_readings[name]
            # A correction is no new test. Otherwise the old figure gives way, as the form says beside it.
            if self.is_addition or not self.corrected_check:
                del self.cleaned_data[name]

    @property
    def answers(self) -> dict[str, float | str]:
        return {
            name: self.cleaned_data[name] for name in layout.ASKED if self.cleaned_data.get(name) is not None
        }

    def inputs(self, day: date) -> CheckInputs:
        answers, earlier = self.answers, self.started_from
        origins = earlier.carried if earlier else {}
        return CheckInputs(
            answers=answers,
            typed=self._typed(),
            is_correction=self._shows_earlier_versions(),
            dated={name: self._old_readings.get(name, day) for name in layout.DATED if name in answers},
            carried={name: origins[name] for name in self._old_readings if name in origins},
            born_by=reading_dates.born_by(self.cleaned_data["age"], day, earlier),
        )

    def _shows_earlier_versions(self) -> bool:
        """Adding answers corrects nothing. But a review stays with the version that its author saw."""
        if (check := self.corrected_check) and self.is_addition:
            return CHECK.inputs_of(check).is_correction or check.reviews.exists()
        return check is not None

    @property
    def as_entered(self) -> dict[str, float | str | EnteredQuantity]:
        return {**self.answers, **self._typed()}

    def _typed(self) -> dict[str, EnteredQuantity]:
        return {name: self[name].value() for name in self.answers if name in QUANTITIES}

    def sections(self, declared: tuple[layout.Section, ...] = layout.SECTIONS) -> list[QuestionSection]:
        return [
            self._section(section, [self._section(fold, []) for fold in section.folds])
            for section in declared
        ]

    def _section(self, declared: layout.Section, folds: list[QuestionSection]) -> QuestionSection:
        questions = [self.question(name) for name in declared.names]
        return QuestionSection(str(declared.title), questions, str(declared.intro), folds)

    def question(self, name: str) -> Question:
        shown = question(self, name)
        shown.conditional = name in layout.ONLY_AFTER
        dated = self.draft.dated if self.draft else {}
        for reading in layout.READINGS:
            if (carried := [each for each in reading if each in dated]) and name == carried[-1]:
                again = reading_dates.again_box(reading)
                notes = [
                    gettext("%(label)s is from %(day)s.")
                    % {"label": gettext(INPUTS[each].label), "day": date_format(dated[each])}
                    for each in carried
                    if dated[each] != dated[name]
                ]
                shown.carried = CarriedReading(
                    dated[name],
                    again,
                    again in self.data,
                    " ".join([*notes, str(labels.GIVES_WAY.get(name, ""))]).strip(),
                )
        if self.draft and self.draft.has_home_average and name in PRESSURES:
            shown.hint = gettext("This is filled in with your home average, and is judged by home limits.")
        return shown
