"""What every kind of exam shares: its stored files, whose it is, and its page until there is a result."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from datetime import date
from functools import partial
from typing import TYPE_CHECKING, Any, Generic, TypeVar
from uuid import UUID

from django.db.models import F
from django.http import HttpRequest
from django.utils import timezone
from pydantic import BaseModel

from accounts.export import HeldFile
from imaging.models import Study, Upload
from imaging.reading import person, studies
from imaging.reading.advice import Advice
from imaging.reading.result import ExamInputs, ExamResult
from imaging.reading.signing import ReadingForm
from ml.band import Band
from ml.readers.exams import Exam
from ml.stored import as_json
from predictions.check.profile import Profile, profile_of
from predictions.files import file_store
from predictions.jobs import lifecycle
from predictions.models import Queue, Record, State
from predictions.records import kinds
from predictions.records.access import changing_record
from predictions.records.exported import Exported
from predictions.records.kinds import ComputedKind, Outcome, Question, Statement

if TYPE_CHECKING:
    from ml.readers.dicom.results.types import Results

Result = TypeVar("Result", bound=ExamResult)
Progress = Callable[[float], None]

READING_SHARE = 0.4  # of a job's progress; the analysis has the rest


@dataclass(frozen=True)
class Analysis(Generic[Result]):
    """An exam's result, as a worker stores it and `analyze` prints it."""

    result: Result
    drawings: Callable[[], studies.Drawings]  # made only if they will be kept
    model_version: str
    model_checksum: str = ""
    band: Band | None = None


Addition = Callable[[Record, Upload], None]  # called under the patient's lock


@dataclass(frozen=True, kw_only=True)
class ExamOutcome(Outcome[Result]):
    drawings: studies.SavedDrawings


class ExamKind(ComputedKind[ExamInputs, Result]):
    """Nothing is measured while it is in doubt whose exam it is, so no page, list or export shows a number."""

    queue = Queue.SCANS
    inputs_type = ExamInputs
    template = "imaging/scan.html"
    has_images = True
    has_pdf = False
    exam_type: type[Exam]
    result_template: str
    reading_form: type[ReadingForm] | None = None  # with which a clinician signs it in the reading room

    @abstractmethod
    def analyse(self, exam: Any, progress: Progress | None = None) -> Analysis[Result]: ...

    @abstractmethod
    def public_result(self, result: Result) -> BaseModel:
        """What `analyze` prints and the API gives."""

    @abstractmethod
    def result_context(self, record: Record) -> Mapping[str, Any]:
        """What `result_template` needs."""

    @abstractmethod
    def report(self, record: Record) -> Iterator[Exported]:
        """What a record that is done tells another health system."""

    @abstractmethod
    def findings(self, record: Record) -> Iterable[Statement]:
        """The facts of a record that is done."""

    @abstractmethod
    def advice(self, record: Record) -> Advice | None:
        """Of a record that is done."""

    def band_label(self, record: Record) -> str:
        advice = self.advice(record) if record.state == State.DONE else None
        return str(advice.tag) if advice else ""

    def clinical_band_label(self, record: Record) -> str:
        advice = self.advice(record) if record.state == State.DONE else None
        return str(advice.clinical_tag) if advice else ""

    def facts(self, record: Record) -> Iterable[Statement]:
        return self.findings(record) if record.state == State.DONE else ()

    def addition(self, exam: Any) -> Addition | None:
        """What this copy may bring to an entry that has the same exam. Runs in a worker."""
        return None

    def was_added_to(self, record: Record, upload: Upload) -> bool:
        return False

    def dicom_results(self, record: Record) -> "Results | None":
        """The outlines and numbers that are exported with its images. Runs in a worker."""
        return None

    def pdf(self, record: Record) -> bytes:
        """Of a record that has a result, if `has_pdf`."""
        raise NotImplementedError

    def compute(self, record: Record) -> Outcome[Result] | Question[ExamInputs]:
        exam = studies.reopen(record.study, lambda done: record.report_progress(READING_SHARE * done))
        return self.measure(
            record.pk,
            exam,
            self.inputs_of(record),
            profile_of(record.patient),
            lambda done: record.report_progress(READING_SHARE + (1 - READING_SHARE) * done),
        )

    def measure(
        self, record_id: UUID, exam: Exam, inputs: ExamInputs, profile: Profile | None, progress: Progress
    ) -> Outcome[Result] | Question[ExamInputs]:
        subject = person.completed(exam.subject, exam.exam_date, profile)
        doubts = person.contradictions(exam.subject, exam.exam_date, profile)
        # A child is refused either way.
        is_child = subject.age_years is not None and subject.age_years < person.ADULT_YEARS
        if doubts and not is_child and not inputs.confirmed:
            return Question(inputs.model_copy(update={"doubts": doubts}))
        analysis = self.analyse(replace(exam, subject=subject), progress)
        whose = {
            "person": person.sources(exam.subject, subject, profile),
            "dated": bool(exam.exam_date),
            "timed": exam.exam_time is not None,
        }
        return ExamOutcome(
            analysis.result.model_copy(update=whose),
            analysis.model_version,
            analysis.model_checksum,
            analysis.band,
            drawings=studies.save_drawings(record_id, analysis.drawings()),
        )

    def store(self, record: Record, outcome: ExamOutcome[Result]) -> None:
        saved, study = outcome.drawings, Study.objects.filter(record=record)
        study.update(viewer=saved.viewer, masks=saved.masks, size=F("size") + saved.size)

    def ended(self, record: Record) -> None:
        if record.state == State.REFUSED:
            Study.objects.filter(record=record).delete()

    def confirm(self, record: Record) -> None:
        """The patient says that a doubted exam is theirs, so its job goes on."""
        with changing_record(record):
            if lifecycle.restart(record, State.UNCONFIRMED):
                confirmed = self.inputs_of(record).model_copy(update={"confirmed": True})
                Record.objects.filter(pk=record.pk).update(inputs=as_json(confirmed, ExamInputs))

    def context(self, request: HttpRequest, record: Record) -> Mapping[str, Any]:
        inputs = self.inputs_of(record)
        if record.state == State.DONE:
            done = {
                "result": self.result_of(record),
                "has_pdf": self.has_pdf and self.has_result(record),
                "reading_form": self.reading_form and self.reading_form(record),
            }
            return {"inputs": inputs, **done, **self.result_context(record)}
        return {"inputs": inputs, "other_sex": inputs.doubts and person.SEXES.get(inputs.doubts.sex or "")}

    def is_dated(self, record: Record) -> bool:
        return record.state != State.DONE or self.result_of(record).dated

    def known_time(self, record: Record) -> date | None:
        result = self.result_of(record)
        if not result.dated:
            return None
        return record.occurred_at if result.timed else timezone.localdate(record.occurred_at)

    def published(self, record: Record) -> BaseModel | None:
        return self.public_result(self.result_of(record)) if record.state == State.DONE else None

    def exported(self, record: Record) -> Iterator[Exported]:
        if record.state == State.DONE:
            yield from self.report(record)

    def files(self, record: Record) -> Iterator[HeldFile]:
        for study in Study.objects.filter(record=record):
            for name in study.files:
                yield HeldFile(file_store.plain_name(name), partial(file_store.read, name))


def kind_for(exam: Exam) -> ExamKind[Any]:
    exam_kinds = (kind for kind in kinds.registered.values() if isinstance(kind, ExamKind))
    return next(kind for kind in exam_kinds if isinstance(exam, kind.exam_type))
