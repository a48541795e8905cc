from datetime import date
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext, gettext_lazy

from accounts.wording import say
from ml.inputs.people import People
from ml.readers.dates import DateQuestion
from predictions.check.answers import EnteredQuantity
from predictions.check.fields import field_for
from predictions.check.prefill import Initial
from predictions.check.questions_presenter import Question, question
from predictions.documents.result import EARLIEST_DAY, DocumentInputs, LabResults
from predictions.form_parts import DayField

LONGEST_TITLE = 100
RESULT_FIELDS = {name: field_for(declared) for name, declared in LabResults.catalogue.items()}


def _has_whole_year(day: date) -> None:
    if day < EARLIEST_DAY:
        raise forms.ValidationError(gettext("Check the year. It needs all four digits."))


def _day_field(label: Any, hint: Any) -> DayField:
    field = DayField(label, hint)
    field.validators.append(_has_whole_year)
    return field


class DescriptionForm(forms.Form):
    title = forms.CharField(
        label=gettext_lazy("Title"),
        help_text=gettext_lazy("Such as “Letter from the heart clinic”."),
        max_length=LONGEST_TITLE,
        required=False,
    )
    day = _day_field(gettext_lazy("Date"), gettext_lazy("It sets the document's place in the history."))


class LabResultsForm(forms.Form):
    tested_on = _day_field(
        gettext_lazy("Date of the test"), gettext_lazy("The day on which the sample was taken.")
    )

    def __init__(self, data: QueryDict | None = None, *, document: DocumentInputs, units: Initial) -> None:
        """It starts from what was saved, or else from what the document's text offers."""
        saved, offered = document.results, document.offered
        typed = saved.typed if saved else {v.name: EnteredQuantity(v.number, v.unit) for v in offered.values}
        day = saved.tested_on if saved else offered.collected
        super().__init__(data, initial={**units, **typed, "tested_on": day})
        self.fields.update(RESULT_FIELDS)
        self._filled_in = list(typed)
        if offered.question and not saved:
            self.fields["tested_on"] = _which_day(offered.question)

    def clean(self) -> None:
        if self.answers and not self.cleaned_data.get("tested_on") and "tested_on" not in self.errors:
            self.add_error("tested_on", gettext("Give the date of the test."))
        for name, who, problem in People.from_answers(self.answers).contradictions():
            if who[0]:
                self.add_error(name, say(problem))

    @property
    def answers(self) -> dict[str, float | str]:
        return {
            name: self.cleaned_data[name] for name in RESULT_FIELDS if self.cleaned_data.get(name) is not None
        }

    def results(self) -> LabResults | None:
        """None if every box is empty."""
        if not self.answers:
            return None
        return LabResults(
            answers=self.answers,
            typed={name: self[name].value() for name in self.answers},
            tested_on=self.cleaned_data["tested_on"],
            saved_at=timezone.now(),
        )

    def first_questions(self) -> list[Question]:
        return [question(self, name) for name in self._filled_in or RESULT_FIELDS]

    def other_questions(self) -> list[Question]:
        return [
            question(self, name) for name in RESULT_FIELDS if self._filled_in and name not in self._filled_in
        ]


def _which_day(doubt: DateQuestion) -> forms.Field:
    days = [day for day in (doubt.if_day_first, doubt.if_month_first) if day <= timezone.localdate()]
    if not days:
        return LabResultsForm.base_fields["tested_on"]
    return forms.TypedChoiceField(
        label=gettext("The report gives the date of the test as %(written)s. Which day is that?")
        % {"written": doubt.written},
        choices=[(day.isoformat(), date_format(day)) for day in days],
        coerce=date.fromisoformat,
        empty_value=None,
        required=False,
        widget=forms.RadioSelect,
    )
