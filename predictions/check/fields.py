"""Form fields for declared inputs. templates/forms/question.html draws them."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext

from accounts.wording import say
from ml import wording
from ml.inputs.fields import Choice, Invalid, Quantity
from predictions.check.answers import EnteredQuantity

LONGEST_ANSWER = 40
QUANTITY_BOXES = ("", "_unit", "_part")  # what follows the name, for each part of an `EnteredQuantity`


class QuantityBoxes(forms.Widget):
    def value_from_datadict(self, data: Mapping[str, Any], files: Any, name: str) -> EnteredQuantity:
        return EnteredQuantity(*(data.get(name + suffix, "").strip() for suffix in QUANTITY_BOXES))


class Answer(forms.Field):
    when_missing = wording.gettext_noop("%(label)s is needed.")

    def __init__(self, declared: Quantity | Choice) -> None:
        super().__init__(required=declared.required)
        self.declared = declared

    def __deepcopy__(self, memo: dict[int, Any]) -> "Answer":
        return self  # never changed, and Django would copy dozens of them for each form

    def clean(self, value: Any) -> Any:
        try:
            answer = self.read(value)
        except Invalid as invalid:
            raise forms.ValidationError(say(invalid.problem)) from invalid
        if answer is None and self.required:
            raise forms.ValidationError(gettext(self.when_missing) % {"label": gettext(self.declared.label)})
        return answer

    def read(self, value: Any) -> Any:
        raise NotImplementedError


class ChoiceAnswer(Answer):
    declared: Choice
    when_missing = wording.gettext_noop("%(label)s: choose an answer.")

    def read(self, value: str | None) -> str | None:
        return self.declared.read(value) if value else None


class QuantityAnswer(Answer):
    declared: Quantity
    widget = QuantityBoxes

    def read(self, value: EnteredQuantity) -> float | None:
        if not value.text:
            return None
        unit = self.declared.unit_named(value.unit) if value.unit else self.declared.units[0]
        if unit is None or len(value.text + value.part) > LONGEST_ANSWER:
            raise Invalid(self.declared.out_of_range(unit or self.declared.units[0]))
        return self.declared.read_typed(value.text, unit, value.part)


def field_for(declared: Quantity | Choice) -> Answer:
    return QuantityAnswer(declared) if isinstance(declared, Quantity) else ChoiceAnswer(declared)
