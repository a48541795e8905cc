"""Calcium CT as the history sees it. The web process loads this, so what reads pixels is imported late."""

import json
from collections.abc import Iterator
from importlib import import_module
from typing import IO, Any

from django.utils.translation import gettext_lazy as _

from accounts.export import json_file
from imaging.ct import wording
from imaging.ct.marking import MarkingForm
from imaging.models import Marking
from imaging.reading.untyped import ExamKind, Reading
from ml.band import Band
from ml.readers.exams import Ct
from predictions.models import Record
from predictions.records.kinds import Condition


class CalciumCt(ExamKind):
    exam_type = Ct
    name = "calcium_ct"
    label = _("Calcium CT")
    result_template = "imaging/ct.html"
    stylesheets = ("imaging/result.css", "imaging/ct.css")
    scripts = ("imaging/ct-marks.js", "imaging/ct-screen.js", "imaging/ct.js")
    conditions = (Condition.CORONARY, Condition.VALVE)
    printed = ("warnings", "candidate_lesions", "measurements")

    def warm_up(self) -> None:
        import_module("imaging.ct.job")

    def read(self, exam: Ct, progress: object = None) -> Reading:
        from imaging.ct import job

        return job.read(exam)

    def result_context(self, record: Record) -> dict[str, Any]:
        markings = list(Marking.objects.filter(record=record).order_by("-pk"))
        shown: dict[str, Any] = {"sites": wording.SITES, "marking": MarkingForm(record)}
        if not markings:
            return shown
        latest, *earlier = markings
        scores = latest.scores
        before = {
            "marks": json.dumps(latest.marks),
            "arteries": bool(scores["coronary"]),
            "valve": bool(scores["valve"]),
        }
        return shown | {
            "marking": MarkingForm(record, initial=before),
            "latest": latest,
            "advice": wording.advice(Band(scores["band"]), record.result["caveats"]),
            "points": wording.points(scores),
            "table": wording.table(scores),
            "earlier": [(each, wording.summary(each.scores)) for each in earlier],
        }

    def result_summary(self, record: Record) -> str:
        scores = record.inputs.get("scores")
        return wording.qualified(wording.summary(scores), record.result["caveats"] if scores else [])

    def result_evidence(self, record: Record) -> dict[Condition, str]:
        found = wording.evidence(record.inputs["scores"]) if "scores" in record.inputs else {}
        return {
            condition: wording.qualified(words, record.result["caveats"])
            for condition, words in found.items()
        }

    def awaits_marking(self, record: Record) -> bool:
        return "measurements" in record.result and "scores" not in record.inputs

    def published(self, record: Record) -> dict[str, Any]:
        marked = {"scores": record.inputs["scores"]} if "scores" in record.inputs else {}
        return super().published(record) | marked

    def band_label(self, record: Record) -> str:
        return (
            ""
            if record.band is None
            else str(wording.advice(Band(record.band), record.result["caveats"]).tag)
        )

    def files(self, record: Record) -> Iterator[tuple[str, IO[bytes]]]:
        yield from super().files(record)
        markings = Marking.objects.filter(record=record).order_by("pk")
        if rows := list(markings.values("clinician_name", "created_at", "scores", "marks")):
            yield json_file("markings.json", rows)
