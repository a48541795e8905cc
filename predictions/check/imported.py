"""Filling in the form from what a portal's file holds."""

from datetime import date

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from ml.inputs.catalogue import INPUTS
from predictions.check.answers import EnteredQuantity, FormAnswers
from predictions.check.layout import READINGS
from predictions.check.presenter import CheckPresenter
from predictions.check.result import DAYS_A_YEAR, ImportedDraft, youngest_age


class ImportedValues(FormAnswers):
    """The latest value of each input in a file."""

    catalogue = INPUTS
    is_complete = False

    days: dict[str, date]
    name: str
    born: date | None
    notes: list[str]  # on values that were there but could not be used


def draft(found: ImportedValues, last: CheckPresenter | None) -> ImportedDraft:
    """The last check's answers, where the file has nothing newer."""
    today = timezone.localdate()
    answers, typed, dated = (
        (dict(last.inputs.answers), dict(last.inputs.typed), dict(last.inputs.dated))
        if last
        else ({}, {}, {})
    )
    newer = [name for name in found.answers if _is_newer(name, found, last)]
    answers |= {name: found.answers[name] for name in newer}
    typed |= {name: found.typed[name] for name in newer if name in found.typed}
    dated |= {name: found.days[name] for name in newer if any(name in reading for reading in READINGS)}
    if "egfr" in dated and dated["egfr"] < dated.get("creatinine", date.min):
        del answers["egfr"], typed["egfr"], dated["egfr"]  # or it would win over the newer test
    answers.pop("pregnant", None)
    born_by = found.born or (last.inputs.born_by if last else None)
    typed["age"] = EnteredQuantity(str(youngest_age(born_by, today)) if born_by else "")
    carried = [name for name in dated if name not in newer]
    return ImportedDraft(answers=answers, typed=typed, dated=dated, carried=carried, born_by=born_by or today)


def _is_newer(name: str, found: ImportedValues, last: CheckPresenter | None) -> bool:
    if last is None or name not in last.inputs.answers:
        return True
    return found.days.get(name, date.min) > last.inputs.dated.get(name, last.day)


def cautions(found: ImportedValues, last: CheckPresenter | None) -> list[str]:
    """Whose file it says it is, and the dates of the answers that the form does not date by itself."""
    said = [_("The file is about %(name)s.") % {"name": found.name}] if found.name else []
    if last:
        born_apart = abs(found.born - last.inputs.born_by).days if found.born else 0
        if born_apart > 2 * DAYS_A_YEAR or found.answers.get("sex") not in (None, last.inputs.sex):
            said.append(_("Its age or sex does not match the last check. Stop if it is someone else's."))
    undated = _("%(label)s in the file is from %(day)s. Check that it is still true.")
    said += [
        undated % {"label": _(INPUTS[name].label), "day": date_format(found.days[name], "j F Y")}
        for name in ("height_cm", "smoking")
        if name in found.days
    ]
    return said + found.notes
