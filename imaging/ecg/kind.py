"""A 12-lead ECG as the history sees it. The web process loads this, so the model is imported late."""

import json
from typing import Any

from django.utils.translation import gettext_lazy as _

from imaging.ecg import wording
from imaging.ecg.paper import paper
from imaging.models import Study
from imaging.reading.untyped import ExamKind, Reading
from ml.readers.exams import Ecg
from predictions.files import file_store
from predictions.models import Record
from predictions.records.kinds import Condition


class TwelveLeadEcg(ExamKind):
    exam_type = Ecg
    name = "ecg"
    label = _("ECG")
    result_template = "imaging/ecg.html"
    stylesheets = ("imaging/result.css", "imaging/ecg.css")
    conditions = (Condition.INFARCTION, Condition.ARRHYTHMIA)
    printed = (
        "warnings",
        "measurements",
        "findings",
        "st_elevation_mm",
        "rhythm",
        "band",
        "emergencies",
        "terms",
    )

    def warm_up(self) -> None:
        from imaging.ecg import job

        job.load()

    def read(self, exam: Ecg, progress: object = None) -> Reading:
        from imaging.ecg import job

        return job.read(exam)

    def result_context(self, record: Record) -> dict[str, Any]:
        result = record.result
        return {
            "advice": wording.advice(result),
            "points": wording.points(result),
            "bpm": wording.bpm(result),
            "rate": wording.RATES[result["rhythm"]["rate"]],
            "rows": wording.rows(result),
        } | self._trace_context(record)

    def _trace_context(self, record: Record) -> dict[str, Any]:
        try:
            with file_store.read(Study.objects.get(record=record).viewer) as file:
                trace = json.load(file)
        except file_store.Unavailable:  # the advice may be urgent, and needs no file
            return {}
        return {
            "paper": paper(trace),
            "explained": trace["finding"] and wording.FINDINGS[trace["finding"]][0],
            "attended": [(part["lead"], wording.PARTS[part["part"]]) for part in trace["attended"]],
            "rests_on_rhythm": trace["finding"] == "atrial_fibrillation",
        }

    def result_summary(self, record: Record) -> str:
        return wording.summary(record.result)

    def result_evidence(self, record: Record) -> dict[Condition, str]:
        return wording.evidence(record.result)

    def band_label(self, record: Record) -> str:
        return str(wording.advice(record.result).tag) if "band" in record.result else ""
