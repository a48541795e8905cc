"""A form's answers in words."""

from dataclasses import dataclass, replace
from datetime import date

from django.utils.translation import gettext as _

from accounts.wording import local_figures
from ml.inputs.catalogue import QUANTITIES
from ml.inputs.fields import Choice
from ml.risk.assessment import Derived
from predictions.check import layout, numbers
from predictions.check.answers import FormAnswers, as_typed_in
from predictions.check.codes import PRESSURES
from predictions.check.questions_presenter import country_name
from predictions.check.result import CheckInputs


@dataclass(frozen=True)
class AnswerRow:
    label: str
    value: str
    since: date | None = None  # for a reading that is older than its check


def answer_in_words(name: str, inputs: FormAnswers) -> str:
    if name not in inputs.answers:
        return _("Not known")
    declared = inputs.catalogue[name]
    if isinstance(declared, Choice):
        chosen = str(inputs.answers[name])
        return country_name(chosen) if name == "country" else _(declared.options[chosen])
    unit = inputs.unit_of(declared)
    typed = as_typed_in(unit, inputs.quantity(name))
    words = f"{local_figures(typed.text)} {_(unit.label)}"
    return f"{words} {local_figures(typed.part)} {_(unit.part.label)}" if unit.part else words


def row(name: str, inputs: FormAnswers, since: date | None = None) -> AnswerRow:
    return AnswerRow(_(inputs.catalogue[name].label), answer_in_words(name, inputs), since)


def _labelled(name: str, inputs: CheckInputs, since: date | None) -> AnswerRow:
    shown = row(name, inputs, since)
    if inputs.has_home_average and name in PRESSURES:
        return replace(shown, label=_("%(label)s, home average") % {"label": shown.label})
    return shown


def old_readings(inputs: CheckInputs, day: date) -> list[AnswerRow]:
    return [_labelled(name, inputs, since) for name, since in inputs.dated_before(day).items()]


def rows(inputs: CheckInputs, derived: Derived, day: date) -> list[AnswerRow]:
    since = inputs.dated_before(day)
    shown = [_labelled(name, inputs, since.get(name)) for name in layout.ASKED if name in inputs.answers]
    shown.append(AnswerRow(_("Body mass index (calculated)"), local_figures(f"{derived.bmi:.1f} kg/m²")))
    if derived.egfr and "egfr" not in inputs.answers:
        egfr = local_figures(f"{numbers.whole_egfr(derived.egfr)} mL/min/1.73 m²")
        shown.append(AnswerRow(_("eGFR (CKD-EPI 2021)"), egfr, since.get("creatinine")))
    if derived.ldl and "ldl" not in inputs.answers:
        unit = inputs.unit_of(QUANTITIES["total_cholesterol"])
        ldl = local_figures(f"{unit.from_standard(derived.ldl):.{unit.decimals}f} {unit.label}")
        shown.append(AnswerRow(_("LDL cholesterol (Sampson)"), ldl, since.get("total_cholesterol")))
    return shown
