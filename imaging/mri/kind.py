"""Cine MRI as the history sees it. The web process loads this, so what reads pixels is imported late."""

from collections.abc import Callable
from typing import Any

from django.utils.translation import gettext_lazy as _

from imaging.mri import page, wording
from imaging.reading.untyped import ExamKind, Reading
from ml.readers.exams import Cine
from predictions.models import Record
from predictions.records.kinds import Condition


class CineMri(ExamKind):
    exam_type = Cine
    name = "cine_mri"
    label = _("Heart MRI")
    result_template = "imaging/mri.html"
    stylesheets = ("imaging/result.css", "imaging/image-cnn.css")
    scripts = ("imaging/viewer.js",)
    conditions = (Condition.INFARCTION, Condition.CARDIOMYOPATHY)
    printed = ("warnings", "measurements", "findings", "pattern", "rough", "band", "terms")

    def warm_up(self) -> None:
        from imaging.mri import job

        job.warm_up()

    def read(self, exam: Cine, progress: Callable[[float], None] | None = None) -> Reading:
        from imaging.mri import job

        return job.read(exam, progress)

    def result_context(self, record: Record) -> dict[str, Any]:
        return page.context(record.result)

    def result_summary(self, record: Record) -> str:
        return wording.summary(record.result)

    def result_evidence(self, record: Record) -> dict[Condition, str]:
        return wording.evidence(record.result)

    def band_label(self, record: Record) -> str:
        return str(wording.ADVICE[record.result["band"]].tag) if "band" in record.result else ""
