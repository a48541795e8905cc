"""Shared by the forms that fill in a typed input."""

from typing import TYPE_CHECKING

from django import forms
from django.core.validators import MaxValueValidator
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from pydantic import ValidationError

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class DayField(forms.DateField):
    """Optional, and no later than the person's today. Only year first, since 03/04 has two meanings."""

    def __init__(self, label: "StrOrPromise", help_text: "StrOrPromise" = "") -> None:
        super().__init__(
            label=label,
            help_text=help_text,
            required=False,
            input_formats=["%Y-%m-%d"],
            widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
            validators=[MaxValueValidator(timezone.localdate, _("The date cannot be in the future."))],
            error_messages={"invalid": _("Enter a real date, such as 2026-03-27.")},
        )


def sentences_in(error: ValidationError) -> list[str]:
    """As the type's own validators wrote them."""
    return [each["msg"].removeprefix("Value error, ") for each in error.errors()]
