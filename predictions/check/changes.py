"""What differs between a check and the one before it."""

from dataclasses import dataclass
from datetime import datetime

from django.utils.translation import gettext as _

from ml.inputs.catalogue import INPUTS
from predictions.check import layout, numbers
from predictions.check.result import Result
from predictions.models import Record


@dataclass(frozen=True)
class Changes:
    since: datetime
    rows: list[tuple[str, str, str]]  # what, before, now
    cautions: list[str]


def since_last(record: Record) -> Changes | None:
    checks = Record.objects.history_of(record.patient_id).filter(kind=record.kind)
    last = checks.filter(occurred_at__lt=record.occurred_at).listed().first()
    if last is None:
        return None
    before, now = Result(last), Result(record)
    rows = [(_("Band"), before.band_label or _("None"), now.band_label or _("None"))]
    rows += [
        (new.label, old.percent or _("No number"), new.percent or _("No number"))
        for old, new in zip(before.numbers, now.numbers, strict=True)
    ]
    rows += [
        (
            _(INPUTS[name].label),
            numbers.answer_in_words(name, last.inputs),
            numbers.answer_in_words(name, record.inputs),
        )
        for name in layout.ASKED
        if before.answers.get(name) != now.answers.get(name)
    ]
    cautions = []
    if _differ(last.model_checksum, record.model_checksum):
        cautions.append(
            _(
                "Our model changed between these checks. A change in its number may not be a change in your health."
            )
        )
    if _differ(last.result["headline"], record.result["headline"]):
        cautions.append(
            _(
                "These checks used different guidelines, so their heart attack or stroke numbers cannot be compared."
            )
        )
    return Changes(last.occurred_at, [row for row in rows if row[1] != row[2]], cautions)


def _differ(before: str | None, now: str | None) -> bool:
    return bool(before and now and before != now)
