"""A form's fields, made ready for templates/forms/question.html."""

import functools
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from typing import NamedTuple

from anyascii import anyascii
from babel import Locale
from django import forms
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString, mark_safe
from django.utils.translation import get_language, gettext, to_locale

from ml.inputs.fields import Choice, Quantity
from predictions.check.answers import EnteredQuantity
from predictions.check.fields import Answer


class Option(NamedTuple):
    value: str
    label: str


class UnitOption(NamedTuple):
    value: str
    label: str
    has_part: bool


@dataclass(frozen=True)
class CarriedReading:
    since: date
    name: str  # of the box that says it was measured again
    ticked: bool
    note: str


@dataclass
class Question:
    """It has `units`, `options` or `select`, according to how it is answered."""

    name: str
    label: str
    short: str
    hint: str
    required: bool
    errors: Sequence[object]
    conditional: bool = False
    carried: CarriedReading | None = None
    units: Sequence[UnitOption] = ()
    part: str = ""  # the unit of the second box, as inches are to feet
    entered: EnteredQuantity | None = None
    options: Sequence[Option] = ()
    chosen: str = ""
    select: str = ""


@dataclass(frozen=True)
class QuestionSection:
    title: str
    questions: list[Question]
    intro: str = ""
    folds: Sequence["QuestionSection"] = ()

    @property
    def has_errors(self) -> bool:
        return any(each.errors for each in self.questions) or any(fold.has_errors for fold in self.folds)

    @property
    def needs_a_look(self) -> bool:
        """A fold starts open if it holds an error, or any answer but no."""
        return any(
            each.errors or (each.entered and each.entered.text) or each.chosen not in ("", "no")
            for each in self.questions
        )


def question(form: forms.Form, name: str) -> Question:
    field = form.fields[name]
    assert isinstance(field, Answer)
    declared, value = field.declared, form[name].value()
    shown = Question(
        name=name,
        label=gettext(declared.question or declared.label),
        short=gettext(declared.label),
        hint=declared.hint and gettext(declared.hint),
        required=declared.required,
        errors=form.errors.get(name, ()),
    )
    if isinstance(declared, Quantity):
        shown.entered = value or EnteredQuantity()
        shown.units = [
            UnitOption(unit.label, gettext(unit.label), bool(unit.part)) for unit in declared.units
        ]
        shown.part = next((gettext(unit.part.label) for unit in declared.units if unit.part), "")
    elif name == "country":
        shown.select = _countries(tuple(declared.options), value)
    else:
        shown.options, shown.chosen = _options(declared), value or ""
    return shown


def _options(declared: Choice) -> list[Option]:
    options = [Option(value, gettext(label)) for value, label in declared.options.items()]
    if options[0].value == "no":
        options.reverse()
    return options if declared.required else [*options, Option("", gettext("I don't know"))]


def country_name(code: str) -> str:
    return str(_locale(get_language()).territories[code])


@functools.cache
def _locale(language: str) -> Locale:
    return Locale.parse(to_locale(language))


def _countries(codes: tuple[str, ...], chosen: str | None) -> SafeString:
    option = format_html('value="{}"', chosen)
    return mark_safe(_country_options(codes, get_language()).replace(option, f"{option} selected"))


@functools.cache
def _country_options(codes: tuple[str, ...], language: str) -> SafeString:
    """Drawn once: 250 options through the template engine would cost more than the rest of the page."""
    named = sorted(((code, country_name(code)) for code in codes), key=lambda pair: anyascii(pair[1]))
    return format_html_join("", '<option value="{}">{}</option>', named)
