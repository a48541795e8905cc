"""What a check states about its patient."""

from collections.abc import Iterator
from datetime import datetime, time

from django.utils import timezone

from ml.inputs.catalogue import QUANTITIES
from ml.plan.facts import BLOOD_PRESSURE, BloodPressure, fact_values
from ml.risk.assessment import Assessment
from predictions.check.layout import ONLY_AFTER
from predictions.check.result import CheckInputs
from predictions.models import Record
from predictions.records.kinds import Statement


def of_answers(record: Record, inputs: CheckInputs) -> Iterator[Statement]:
    """A carried reading is stated again, so that it outlasts the record in which it was first entered."""
    for name, value in fact_values(inputs.answers).items():
        parts = BloodPressure._fields if name == BLOOD_PRESSURE else (name,)
        parts = tuple(part for part in parts if part in inputs.answers)
        unit = inputs.unit_of(QUANTITIES[parts[0]]).label if parts[0] in QUANTITIES else ""
        day = max((inputs.dated[part] for part in parts if part in inputs.dated), default=None)
        is_repeated = all(part in inputs.carried for part in parts)
        if day and (is_repeated or day != timezone.localdate(record.occurred_at)):
            at = timezone.make_aware(datetime.combine(day, time()))
            entered_at = at if is_repeated else None
            yield Statement(name, value, at=at, entered_at=entered_at, unit=unit, is_repeated=is_repeated)
        else:
            yield Statement(name, value, unit=unit)
    for name, (asked_first, answer) in ONLY_AFTER.items():
        if inputs.answers.get(asked_first) != answer:
            yield Statement(name, None)


def of_scores(record: Record, assessment: Assessment) -> Iterator[Statement]:
    """They are arithmetic on what was reported, with nothing for a clinician to check.

    One that is withheld is stated as None, or an earlier check's would go on standing.
    """
    headline, model = assessment.heart_attack_or_stroke, assessment.explained
    band = assessment.reasons.get("no_guideline")
    yield Statement(
        "heart_attack_or_stroke_10y", headline.value if headline else None, method=assessment.headline or ""
    )
    yield Statement("model_band", None if band is None else band.slug, method=record.model_checksum)
    yield Statement("heart_death_10y", model.value if model else None, method=record.model_checksum)
    yield Statement("heart_age", model.heart_age if model else None, method=record.model_checksum)
