"""An echocardiogram as the history sees it. No number that we measure is shown until a clinician signs it."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Any
from uuid import UUID

from django.db.models import F
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from pydantic import BaseModel

from accounts.export import HeldFile
from imaging.echo import clips, exports, facts
from imaging.echo.exports import PublishedEcho
from imaging.echo.presenter import EchoPresenter
from imaging.echo.reading import exports as reading_exports
from imaging.echo.reading.forms import EchoReadingForm
from imaging.echo.reading.page import room_context
from imaging.echo.reading.presenter import summary_of
from imaging.echo.reading.standing import signed_echo
from imaging.echo.report import add_from_disc, entered_report
from imaging.echo.result import EJECTION_FRACTION, EchoInputs, EchoResult
from imaging.models import Clip, Study, Upload
from imaging.reading import readings
from imaging.reading.kind import Addition, Analysis, ExamKind, ExamOutcome, Progress
from imaging.reading.result import ExamInputs
from ml.readers.exams import Echo, Exam
from predictions.check.profile import Profile
from predictions.models import Record, State
from predictions.records.exported import Exported, Report
from predictions.records.kinds import Condition, Outcome, Question, Statement

if TYPE_CHECKING:
    from ml.readers.dicom.results.types import Results


@dataclass(frozen=True, kw_only=True)
class EchoOutcome(ExamOutcome[EchoResult]):
    clips: list[clips.SavedClip]


class Echocardiogram(ExamKind[EchoResult]):
    name = "echo"
    label = _("Heart ultrasound")
    exam_type = Echo
    inputs_type = EchoInputs
    result_type = EchoResult
    result_template = "imaging/echo.html"
    has_own_advice = False
    has_pdf = True
    to_mark_label = _("Echo to measure")
    reading_form = EchoReadingForm
    stylesheets = ("imaging/result.css", "imaging/room.css", "imaging/echo-room.css", "imaging/echo.css")
    scripts = ("imaging/echo/gallery.js", "imaging/echo/room.js")
    correctable = {EJECTION_FRACTION: (facts.OUT_OF_RANGE,)}

    def analyse(self, exam: Echo, progress: Progress | None = None) -> Analysis[EchoResult]:
        from imaging.echo import job  # the web process loads no network

        return job.analyse(exam)

    def measure(
        self, record_id: UUID, exam: Exam, inputs: ExamInputs, profile: Profile | None, progress: Progress
    ) -> Outcome[EchoResult] | Question[ExamInputs]:
        outcome = super().measure(record_id, exam, inputs, profile, progress)
        if not (isinstance(outcome, ExamOutcome) and isinstance(exam, Echo)):
            return outcome
        saved = []
        for clip in exam.clips:
            saved.append(clips.save(record_id, clip))
            progress(len(saved) / len(exam.clips))
        return EchoOutcome(**vars(outcome), clips=saved)

    def store(self, record: Record, outcome: ExamOutcome[EchoResult]) -> None:
        assert isinstance(outcome, EchoOutcome)
        super().store(record, outcome)
        Clip.objects.bulk_create(clip.row for clip in outcome.clips)
        Study.objects.filter(record=record).update(size=F("size") + sum(clip.size for clip in outcome.clips))

    def addition(self, exam: Echo) -> Addition | None:
        from imaging.echo import job

        return partial(add_from_disc, job.findings_of(exam.report)) if exam.report else None

    def was_added_to(self, record: Record, upload: Upload) -> bool:
        findings = entered_report(record).findings if record.state == State.DONE else {}
        return any(each.entered_at == upload.created_at for each in findings.values())

    def prefetch(self, records: list[Record]) -> None:
        readings.prefetch(records)

    def awaits_marking(self, record: Record) -> bool:
        return (
            record.state == State.DONE and not signed_echo(record) and self.result_of(record).may_be_measured
        )

    def has_result(self, record: Record) -> bool:
        return signed_echo(record) is not None

    def is_dated(self, record: Record) -> bool:
        return super().is_dated(record) or bool(entered_report(record).scanned_on)

    def known_time(self, record: Record) -> date | None:
        return super().known_time(record) or entered_report(record).scanned_on

    def context(self, request: HttpRequest, record: Record) -> dict[str, Any]:
        room = room_context(request, record) if record.state == State.DONE else {}
        return {**super().context(request, record), **room}

    def result_context(self, record: Record) -> dict[str, Any]:
        return {
            "echo": self._presenter(record),
            "is_dated": self.is_dated(record),
            "awaits_measuring": self.awaits_marking(record),
            "has_clinicians_fraction": facts.has_clinicians_fraction(record),
            "fractions_differ": facts.fractions_differ(record),
        }

    def summary(self, record: Record) -> str:
        presenter, signed = self._presenter(record), signed_echo(record)
        first = summary_of(signed.result) if signed else presenter.contents()
        return f"{first} {presenter.reported()}".strip()

    def evidence(self, record: Record) -> dict[Condition, str]:
        found = self._presenter(record).evidence()
        if (signed := signed_echo(record)) and signed.result:
            reported = found.get(Condition.CARDIOMYOPATHY, "")
            found[Condition.CARDIOMYOPATHY] = f"{summary_of(signed.result)} {reported}".strip()
        return found

    def findings(self, record: Record) -> Iterator[Statement]:
        return facts.of_echo(record)

    def advice(self, record: Record) -> None:
        """Its page shows the plan's next step."""

    def answers(self, record: Record) -> dict[str, float | str] | None:
        findings = entered_report(record).findings if record.state == State.DONE else {}
        return {name: finding.value for name, finding in findings.items()} or None

    def public_result(self, result: EchoResult) -> PublishedEcho:
        return PublishedEcho.of(result, result.disc_findings, None)

    def published(self, record: Record) -> BaseModel | None:
        if record.state != State.DONE:
            return None
        return PublishedEcho.of(self.result_of(record), entered_report(record).findings, signed_echo(record))

    def report(self, record: Record) -> Iterator[Exported]:
        when, signed = self.known_time(record), signed_echo(record)
        yield from exports.observations(entered_report(record).findings, when)
        yield reading_exports.report(signed, when) if signed else Report([self.summary(record)])

    def dicom_results(self, record: Record) -> "Results | None":
        from imaging.echo.reading import dicom_results

        signed = signed_echo(record)
        return dicom_results.results(signed) if signed else None

    def pdf(self, record: Record) -> bytes:
        from imaging.echo.reading import pdf_report

        signed = signed_echo(record)
        assert signed
        return pdf_report.pdf(signed)

    def files(self, record: Record) -> Iterator[HeldFile]:
        yield from super().files(record)
        yield from readings.held_files(record)

    def _presenter(self, record: Record) -> EchoPresenter:
        return EchoPresenter(self.result_of(record), entered_report(record).findings)
