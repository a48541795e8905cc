from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from pydantic import ValidationError

from predictions.form_parts import DayField, sentences_in
from predictions.medicines.result import LONGEST_TEXT, Medicine


class MedicineForm(forms.Form):
    name = forms.CharField(
        label=_("Name"),
        help_text=_("Use the generic name if you can, such as ramipril. It is on the box, under the brand."),
        max_length=LONGEST_TEXT,
        error_messages={"required": _("Enter the medicine’s name.")},
    )
    dose = forms.CharField(
        label=_("Dose (optional)"),
        help_text=_("As it was prescribed for you: how much, and how often."),
        required=False,
        max_length=LONGEST_TEXT,
    )
    started_on = DayField(
        _("Started on (optional)"), _("Your best guess will do. It is marked on your charts.")
    )
    is_stopped = forms.BooleanField(label=_("I no longer take it"), required=False)
    stopped_on = DayField(_("Last taken on (optional)"))

    medicine: Medicine  # once it is valid

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if not self.errors:
            try:
                self.medicine = Medicine.model_validate(
                    data | {"stopped_on": data["stopped_on"] if data["is_stopped"] else None}
                )
            except ValidationError as error:
                raise forms.ValidationError(sentences_in(error)) from error
        return data
