"""The findings of the hospital's report: which stand, and every change to them."""

from collections.abc import Mapping
from datetime import date
from uuid import UUID

from django.utils import timezone

from accounts.models import User
from imaging.echo.result import REPORTED, EchoInputs, EchoResult, EnteredReport, Findings, ReportedFinding
from imaging.models import Upload
from ml.inputs.fields import Choice
from ml.stored import as_json
from predictions.check.answers import EnteredQuantity, as_typed_in
from predictions.medicines.kind import moment_on
from predictions.models import Record, SeenVersion, State


def entered_report(record: Record) -> EnteredReport:
    """Of an echo that is done. Until someone has saved one, it is the disc's."""
    entered = EchoInputs.model_validate(record.inputs).report
    return entered or EnteredReport(
        findings=EchoResult.model_validate(record.result).disc_findings, version=0
    )


def save(record: Record, given: Mapping[str, ReportedFinding], scanned_on: date | None, by: User) -> bool:
    """Call it within `changing_record`. Returns whether anything changed.

    The record keeps its version, or a change here would void a clinician's verdict on its signed reading.
    """
    before = entered_report(record)
    findings = _attributed(given, before.findings, record, by)
    if (findings, scanned_on) == (before.findings, before.scanned_on):
        return False
    record.occurred_at = moment_on(scanned_on) or record.occurred_at
    _store(record, EnteredReport(findings=findings, version=before.version + 1, scanned_on=scanned_on), by.pk)
    return True


def add_from_disc(found: Findings, record: Record, upload: Upload) -> None:
    """A report that came after its clips. What someone has entered stands, as does a removal of the disc's."""
    if record.state != State.DONE:
        return
    before, first = entered_report(record), EchoResult.model_validate(record.result).disc_findings
    dated = {"entered_at": upload.created_at}
    if new := {
        name: found[name].model_copy(update=dated) for name in found if name not in first | before.findings
    }:
        changes = {"findings": before.findings | new, "version": before.version + 1}
        _store(record, before.model_copy(update=changes), upload.sender_id)


def _store(record: Record, report: EnteredReport, author_id: UUID | None) -> None:
    inputs = EchoInputs.model_validate(record.inputs).model_copy(update={"report": report})
    record.inputs = as_json(inputs, EchoInputs)
    record.save()
    SeenVersion.objects.filter(record=record).exclude(
        clinician=author_id
    ).delete()  # the others must look again


def _attributed(given: Mapping[str, ReportedFinding], before: Findings, record: Record, by: User) -> Findings:
    """One that is unchanged keeps its author and its time, so that no deadline starts again."""
    author = (
        {"source": "patient"}
        if by.pk == record.patient_id
        else {"source": "clinician", "clinician_name": str(by)}
    )
    entry = {**author, "entered_at": timezone.now()}
    return {
        name: before[name] if _is_same(name, finding, before) else finding.model_copy(update=entry)
        for name, finding in given.items()
    }


def _is_same(name: str, finding: ReportedFinding, before: Findings) -> bool:
    return name in before and as_typed(name, before[name]) == as_typed(name, finding)


def as_typed(name: str, finding: ReportedFinding) -> EnteredQuantity | str:
    """What the form shows of it."""
    declared = REPORTED[name]
    if isinstance(declared, Choice):
        return str(finding.value)
    return finding.typed if finding.typed.text else as_typed_in(declared.units[0], float(finding.value))
