"""What every kind of exam shares: its stored files, whose it is, and its page until there is a result."""

from abc import abstractmethod
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from typing import IO, Any

from django.http import HttpRequest

from imaging.intake import erasure
from imaging.models import Study, Upload
from imaging.reading import person
from ml.band import Band
from predictions.check.profile import profile_of
from predictions.files import file_store
from predictions.models import Queue, Record, State
from predictions.records.kinds import Condition, Kind, Outcome


@dataclass(frozen=True)
class Reading:
    """An exam's result, as the worker stores it and `analyze` prints it."""

    result: dict[str, Any]
    files: Callable[[], dict[str, bytes]]  # for `sorting.attach`; made only if they will be kept
    model: str
    checksum: str = ""
    band: Band | None = None


class Uploaded(Kind):
    queue = Queue.SCANS
    template = "imaging/scan.html"

    def context(self, request: HttpRequest, record: Record) -> dict[str, Any]:
        raw_is_held = record.state == State.FAILED and Upload.objects.filter(record=record).exists()
        return {"raw_days": erasure.FAILED_UPLOAD_KEPT.days if raw_is_held else None}

    def files(self, record: Record) -> Iterator[tuple[str, IO[bytes]]]:
        for study in Study.objects.filter(record=record):
            for name in study.files:
                with file_store.read(name) as file:
                    yield file_store.plain_name(name), file

    def ended(self, record: Record) -> None:
        erasure.settle(record)


class ExamKind(Uploaded):
    """Nothing is measured while it is in doubt whose exam it is, so no page, list or export shows a number."""

    result_template: str

    @abstractmethod
    def read(self, exam: Any, progress: Callable[[float], None] | None = None) -> Reading: ...

    @abstractmethod
    def result_context(self, record: Record) -> dict[str, Any]: ...

    @abstractmethod
    def result_summary(self, record: Record) -> str: ...

    @abstractmethod
    def result_evidence(self, record: Record) -> dict[Condition, str]: ...

    def compute(self, record: Record) -> Outcome:
        from imaging.intake import sorting  # the web process reads no DICOM

        exam = sorting.exam_of(record, lambda done: record.report_progress(0.4 * done))
        profile = profile_of(record.patient)
        subject = person.completed(exam.subject, exam.exam_date, profile)
        doubts = person.contradictions(exam.subject, exam.exam_date, profile)
        # A child is refused either way.
        is_child = subject.age_years is not None and subject.age_years < person.ADULT_YEARS
        if doubts and not is_child and not record.inputs.get("confirmed"):
            return Outcome({"doubts": doubts}, model_version="", model_checksum="")
        reading = self.read(
            replace(exam, subject=subject), lambda done: record.report_progress(0.4 + 0.5 * done)
        )
        sorting.attach(record, **reading.files())
        whose = {"person": person.sources(exam.subject, subject, profile), "dated": bool(exam.exam_date)}
        return Outcome(reading.result | whose, reading.model, reading.checksum, reading.band)

    def context(self, request: HttpRequest, record: Record) -> dict[str, Any]:
        if record.state != State.DONE:
            return super().context(request, record)
        if doubts := record.result.get("doubts"):
            return {"doubts": doubts | {"sex": person.SEXES.get(doubts.get("sex"))}}
        return {"result": record.result, **self.result_context(record)}

    def summary(self, record: Record) -> str:
        return str(person.UNCONFIRMED) if "doubts" in record.result else self.result_summary(record)

    def evidence(self, record: Record) -> dict[Condition, str]:
        return {} if "doubts" in record.result else self.result_evidence(record)
