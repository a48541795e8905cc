"""A wrong reading must not live on in the later checks that reused it."""

import math

from django.conf import settings

from ml.inputs.catalogue import INPUTS
from ml.risk import assessment
from predictions.check.kind import CHECK
from predictions.check.result import CheckInputs
from predictions.jobs import lifecycle
from predictions.models import Record
from predictions.records.adding import new_record, replace_earlier_versions
from predictions.records.kinds import Outcome


def revise_later_checks(mistaken: Record) -> list[Record]:
    """Each gets a new version, which reuses what it would have without the mistake. Returns those replaced."""
    if mistaken.kind != CHECK.name:
        return []
    checks = Record.objects.history_of(mistaken.patient_id).filter(kind=CHECK.name)
    standing = checks.filter(
        occurred_at__lte=mistaken.occurred_at
    ).first()  # its correction, or the one before
    wrong, right = CHECK.inputs_of(mistaken), CHECK.inputs_of(standing) if standing else None
    replaced = []
    for later in checks.filter(occurred_at__gt=mistaken.occurred_at):
        inputs = CHECK.inputs_of(later)
        if (revised := _revised(inputs, wrong, right)) != inputs:
            _replace(later, revised.model_copy(update={"is_correction": True}))
            replaced.append(later)
    return replaced


def _revised(inputs: CheckInputs, wrong: CheckInputs, right: CheckInputs | None) -> CheckInputs:
    revised = inputs.model_copy(deep=True)
    for name in inputs.carried:
        if not _is_same_reading(name, inputs, wrong) or (right and _is_same_reading(name, inputs, right)):
            continue
        if right and name in right.dated:
            revised.answers[name], revised.typed[name] = right.answers[name], right.typed[name]
            revised.dated[name] = right.dated[name]
        elif not INPUTS[name].required:
            del revised.answers[name], revised.typed[name], revised.dated[name]
            revised.carried.remove(name)
    return revised


def _is_same_reading(name: str, one: CheckInputs, other: CheckInputs) -> bool:
    return one.dated[name] == other.dated.get(name) and math.isclose(one.quantity(name), other.quantity(name))


def _replace(check: Record, inputs: CheckInputs) -> None:
    """The new version stays its author's."""
    result = assessment.from_guidelines(inputs.person, settings.OFFERED_SCORES)
    version = new_record(
        check.patient, CHECK, inputs, occurred_at=check.occurred_at, outcome=Outcome(result, band=result.band)
    )
    version.entered_by_id, version.entered_by_name = check.entered_by_id, check.entered_by_name
    version.save(force_insert=True)
    lifecycle.enqueue(version)
    replace_earlier_versions(version)
