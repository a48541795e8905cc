"""A wrong reading must not live on in the later checks that reused it."""

import math

from ml.inputs.catalogue import INPUTS
from predictions.check.kind import CHECK, single_check
from predictions.check.result import CheckInputs, Origin
from predictions.jobs import lifecycle
from predictions.models import Record
from predictions.records.adding import new_record, replace_earlier_versions
from predictions.records.kinds import Outcome


def revise_later_checks(mistaken: Record) -> list[Record]:
    """Each gets a new version, which reuses what it would have without the mistake. Returns those replaced."""
    if mistaken.kind != CHECK.name:
        return []
    checks = Record.objects.history_of(mistaken.patient_id).filter(kind=CHECK.name)
    # Its correction, or else the check before it.
    standing = checks.filter(occurred_at__lte=mistaken.occurred_at).first()
    wrong = CHECK.inputs_of(mistaken)
    replaced = []
    for later in checks.filter(occurred_at__gt=mistaken.occurred_at):
        inputs = CHECK.inputs_of(later)
        if (revised := _revised(inputs, wrong, standing)) != inputs:
            _replace(later, revised.model_copy(update={"is_correction": True}))
            replaced.append(later)
    return replaced


def _revised(inputs: CheckInputs, wrong: CheckInputs, standing: Record | None) -> CheckInputs:
    right = CHECK.inputs_of(standing) if standing else None
    revised = inputs.model_copy(deep=True)
    for name in inputs.carried:
        if not _is_same_reading(name, inputs, wrong) or (right and _is_same_reading(name, inputs, right)):
            continue
        if standing and right and name in right.dated:
            revised.answers[name], revised.typed[name] = right.answers[name], right.typed[name]
            revised.dated[name] = right.dated[name]
            revised.carried[name] = right.carried.get(name, Origin(standing.occurred_at, standing.created_at))
        elif not INPUTS[name].required:
            del revised.answers[name], revised.typed[name], revised.dated[name], revised.carried[name]
    return revised


def _is_same_reading(name: str, one: CheckInputs, other: CheckInputs) -> bool:
    return one.dated[name] == other.dated.get(name) and math.isclose(one.quantity(name), other.quantity(name))


def _replace(check: Record, inputs: CheckInputs) -> None:
    """The new version stays its author's."""
    result = single_check(inputs, check.occurred_at).before_model()
    version = new_record(
        check.patient, CHECK, inputs, occurred_at=check.occurred_at, outcome=Outcome(result, band=result.band)
    )
    version.entered_by_id, version.entered_by_name = check.entered_by_id, check.entered_by_name
    version.save(force_insert=True)
    lifecycle.enqueue(version)
    replace_earlier_versions(version)
