"""Filling in the form from what a portal's file holds."""

from dataclasses import dataclass, field
from datetime import date
from typing import Any

from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from ml.inputs.catalogue import INPUTS
from predictions.check import dating
from predictions.check.fields import Typed
from predictions.check.layout import READINGS


@dataclass
class Found:
    answers: dict[str, Any] = field(default_factory=dict)
    typed: dict[str, Typed] = field(default_factory=dict)
    days: dict[str, date] = field(default_factory=dict)
    name: str = ""
    born: date | None = None
    notes: list[str] = field(default_factory=list)  # on values that were there but could not be used


def merged(found: Found, last: dict[str, Any] | None) -> dict[str, Any]:
    """The inputs of a check that has not been made yet: the last one's, where the file has nothing newer."""
    last = last or {"answers": {}, "typed": {}, "dated": {}}
    today = timezone.localdate()
    readings = [name for reading in READINGS for name in reading]
    newer = [
        name
        for name in found.answers
        if name not in last["answers"]
        or found.days.get(name, date.min).isoformat() > last["dated"].get(name, last.get("day", ""))
    ]
    dated = last["dated"] | {name: found.days[name].isoformat() for name in newer if name in readings}
    answers = last["answers"] | {name: found.answers[name] for name in newer}
    typed = last["typed"] | {name: found.typed[name] for name in newer if name in found.typed}
    if "egfr" in dated and dated["egfr"] < dated.get("creatinine", ""):  # or it would win over the newer test
        del answers["egfr"], typed["egfr"], dated["egfr"]
    born_by = found.born.isoformat() if found.born else last.get("born_by")
    draft = {
        "answers": answers,
        "typed": typed,
        "dated": dated,
        "born_by": born_by or today.isoformat(),
        "is_draft": True,
    }
    typed["age"] = Typed(str(dating.age_on(today, draft)) if born_by else "")
    answers.pop("pregnant", None)
    return draft | {"carried": [name for name in dated if name not in newer]}


def cautions(found: Found, last: dict[str, Any] | None) -> list[str]:
    """Whose file it says it is, and the dates of the answers that the form does not date by itself."""
    said = [_("The file is about %(name)s.") % {"name": found.name}] if found.name else []
    if last:
        born_apart = abs(found.born - date.fromisoformat(last["born_by"])).days if found.born else 0
        if born_apart > 2 * dating.DAYS_A_YEAR or found.answers.get("sex") not in (
            None,
            last["answers"]["sex"],
        ):
            said.append(_("Its age or sex does not match the last check. Stop if it is someone else's."))
    undated = _("%(label)s in the file is from %(day)s. Check that it is still true.")
    said += [
        undated % {"label": _(INPUTS[name].label), "day": date_format(found.days[name], "j F Y")}
        for name in ("height_cm", "smoking")
        if name in found.days
    ]
    return said + found.notes
