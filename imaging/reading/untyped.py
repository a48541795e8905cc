"""Interim: each kind of exam replaces these with its own types."""

from dataclasses import dataclass
from typing import Any

from pydantic import ConfigDict

from imaging.reading import kind, studies
from imaging.reading.result import ExamResult
from predictions.records.untyped import Untyped


class UntypedResult(ExamResult):
    model_config = ConfigDict(extra="allow")


@dataclass(frozen=True)
class Reading:
    result: dict[str, Any]
    files: Any
    model: str
    checksum: str = ""
    band: Any = None


class ExamKind(kind.ExamKind[UntypedResult]):
    result_type = UntypedResult

    def analyse(self, exam: Any, progress: Any = None) -> Any:
        read = self.read(exam, progress)
        return kind.Analysis(
            UntypedResult(**read.result),
            lambda: studies.Drawings(**read.files()),
            read.model,
            read.checksum,
            read.band,
        )

    def public_result(self, result: Any) -> Any:
        return Untyped(**{key: getattr(result, key) for key in self.printed})

    def report(self, record: Any) -> Any:
        return ()

    def summary(self, record: Any) -> str:
        return self.result_summary(record)

    def evidence(self, record: Any) -> Any:
        return self.result_evidence(record)

    def contoured_phases(self, record: Any) -> Any:
        beat = record.result.get("beat")
        return beat and {"end-diastole": beat["ed_phase"], "end-systole": beat["es_phase"]}
