"""Filling in the form from what a portal's file holds."""

from datetime import date

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from ml.inputs.catalogue import INPUTS
from predictions.check.answers import EnteredQuantity, FormAnswers
from predictions.check.layout import DATED
from predictions.check.presenter import CheckPresenter
from predictions.check.result import DAYS_A_YEAR, Draft, youngest_age


class ImportedValues(FormAnswers):
    """The latest value of each input in a file."""

    catalogue = INPUTS
    is_complete = False

    days: dict[str, date]
    name: str
    born: date | None
    notes: list[str]  # on values that were there but could not be used


def draft(found: ImportedValues, known: Draft, checked_on: date | None) -> Draft:
    """What is known already, where the file has nothing newer. An undated answer is as of the last check."""
    newer = [
        name
        for name in found.answers
        if name not in known.answers
        or found.days.get(name, date.min) > known.dated.get(name, checked_on or date.min)
    ]
    typed = known.typed | {name: found.typed[name] for name in newer if name in found.typed}
    if found.born:
        typed["age"] = EnteredQuantity(str(youngest_age(found.born, timezone.localdate())))
    return Draft(
        answers=known.answers | {name: found.answers[name] for name in newer},
        typed=typed,
        dated=known.dated | {name: found.days[name] for name in newer if name in DATED},
        carried={name: origin for name, origin in known.carried.items() if name not in newer},
        born_by=found.born or known.born_by,
        is_imported=True,
    )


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
