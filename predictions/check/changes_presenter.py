"""What differs between a check and the one before it."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from django.utils.translation import gettext as _

from ml.inputs.catalogue import INPUTS
from predictions.check import layout
from predictions.check.answers_presenter import answer_in_words
from predictions.check.presenter import CheckPresenter


class ChangeRow(NamedTuple):
    what: str
    before: str
    now: str


@dataclass(frozen=True)
class Changes:
    since: datetime
    rows: list[ChangeRow]
    cautions: list[str]


def between(before: CheckPresenter, now: CheckPresenter) -> Changes:
    rows = [ChangeRow(_("Band"), before.band_label or _("None"), now.band_label or _("None"))]
    rows += [
        ChangeRow(new.label, old.percent or _("No number"), new.percent or _("No number"))
        for old, new in zip(before.risks, now.risks, strict=True)
    ]
    rows += [
        ChangeRow(
            _(INPUTS[name].label), answer_in_words(name, before.inputs), answer_in_words(name, now.inputs)
        )
        for name in layout.ASKED
        if not now.inputs.agrees_with(before.inputs, name)
    ]
    cautions = []
    if _differ(before.record.model_checksum, now.record.model_checksum):
        cautions.append(
            _("Our model changed between these checks. A change in its number may not be a change in health.")
        )
    if _differ(before.assessment.headline, now.assessment.headline):
        cautions.append(
            _(
                "These checks used different guidelines, so their heart attack or stroke numbers cannot be compared."
            )
        )
    return Changes(before.record.occurred_at, [row for row in rows if row.before != row.now], cautions)


def _differ(before: str | None, now: str | None) -> bool:
    return bool(before and now and before != now)
