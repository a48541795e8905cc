"""What a check states about its patient."""

from collections.abc import Iterator
from datetime import datetime, time

from django.utils import timezone

from ml.inputs.catalogue import QUANTITIES
from ml.plan.facts import Value, fact_values
from ml.plan.single_check import CheckResult
from predictions.check.layout import ONLY_AFTER, WORKED_OUT_FROM
from predictions.check.result import CheckInputs
from predictions.models import Record
from predictions.records.kinds import Statement


def of_answers(record: Record, inputs: CheckInputs) -> Iterator[Statement]:
    for name, value in fact_values(inputs.stated).items():
        yield _statement(name, value, record, inputs)
    for name, (asked_first, answer) in ONLY_AFTER.items():
        if inputs.answers.get(asked_first) != answer:
            yield Statement(name, None)
    checked_on = timezone.localdate(record.occurred_at)
    new = {name for name, day in inputs.dated.items() if day == checked_on and name not in inputs.carried}
    for name, sources in WORKED_OUT_FROM.items():
        # The check works it out, so the plan must too, even if one was given earlier that day.
        if name not in inputs.answers and new.issuperset(sources):
            yield Statement(name, None)


def _statement(name: str, value: Value, record: Record, inputs: CheckInputs) -> Statement:
    """A carried reading is stated again, so that it outlasts the record in which it was first entered."""
    parts = inputs.parts_of(name)
    unit = inputs.unit_of(QUANTITIES[parts[0]]).label if parts[0] in QUANTITIES else ""
    if all(part in inputs.carried for part in parts):
        origin = max(inputs.carried[part] for part in parts)
        return Statement(name, value, at=origin.at, entered_at=origin.entered_at, unit=unit, is_repeated=True)
    day = inputs.measured_on.get(name)
    if day and day != timezone.localdate(record.occurred_at):
        return Statement(name, value, at=timezone.make_aware(datetime.combine(day, time())), unit=unit)
    return Statement(name, value, unit=unit)


def of_scores(record: Record, result: CheckResult) -> Iterator[Statement]:
    """They are arithmetic on what was reported, with nothing for a clinician to check.

    One that is withheld is stated as None, or an earlier check's would go on standing.
    """
    headline, model, band = result.heart_attack_or_stroke, result.explained, result.model_band
    yield Statement(
        "heart_attack_or_stroke_10y", headline.value if headline else None, method=result.headline or ""
    )
    yield Statement("model_band", None if band is None else band.slug, method=record.model_checksum)
    yield Statement("heart_death_10y", model.value if model else None, method=record.model_checksum)
    yield Statement("heart_age", model.heart_age if model else None, method=record.model_checksum)
