"""Cine MRI as the history sees it. The web process loads this, so what reads pixels is imported late."""

from collections.abc import Iterator
from typing import Any

from django.utils.translation import gettext_lazy as _

from imaging.mri.presenter import MriPresenter
from imaging.mri.result import MriResult, PublishedMri
from imaging.reading.advice import Advice
from imaging.reading.kind import Analysis, ExamKind, Progress
from ml.mri.quantities import Measure
from ml.plan import findings
from ml.plan.facts import Standing
from ml.readers.exams import Cine
from predictions.models import Record
from predictions.records.exported import Amount, Category, Concept, Observation, Report
from predictions.records.kinds import Condition, Statement, statements

LOINC_CODES = {Measure.LV_EF: "10230-1"}
UCUM_UNITS = {"%": "%", "mm": "mm", "mL": "mL", "g": "g", "m²": "m2", "mL/m²": "mL/m2", "g/m²": "g/m2"}


class CineMri(ExamKind[MriResult]):
    name = "cine_mri"
    label = _("Heart MRI")
    exam_type = Cine
    result_type = MriResult
    result_template = "imaging/mri.html"
    stylesheets = ("imaging/result.css", "imaging/image-cnn.css")
    scripts = ("imaging/viewer.js",)
    correctable = {
        **dict.fromkeys(("lvef", "rvef", "max_wall_mm"), ("mri_measurements", "mri_pattern")),
        **dict.fromkeys(("mri_pattern", "prior_heart_attack"), ("mri_pattern",)),
    }

    def warm_up(self) -> None:
        from imaging.mri import job

        job.warm_up()

    def analyse(self, exam: Cine, progress: Progress | None = None) -> Analysis[MriResult]:
        from imaging.mri import job

        return job.analyse(exam, progress)

    def result_context(self, record: Record) -> dict[str, Any]:
        return {"presenter": self._presenter(record)}

    def summary(self, record: Record) -> str:
        return self._presenter(record).summary()

    def evidence(self, record: Record) -> dict[Condition, str]:
        return self._presenter(record).evidence()

    def findings(self, record: Record) -> list[Statement]:
        result = self.result_of(record)
        return statements(findings.of_mri(result.measurements, result.grades, result.pattern), Standing.FOUND)

    def advice(self, record: Record) -> Advice:
        return self._presenter(record).advice()

    def public_result(self, result: MriResult) -> PublishedMri:
        return PublishedMri.model_validate(dict(result), extra="ignore")

    def contoured_phases(self, record: Record) -> dict[str, int]:
        beat = self.result_of(record).beat
        return {"end-diastole": beat.ed_phase, "end-systole": beat.es_phase}

    def report(self, record: Record) -> Iterator[Report]:
        presenter = self._presenter(record)
        result = presenter.result
        observations = [
            Observation(
                Category.IMAGING,
                self.known_time(record),
                Concept(result.quantities[measure].label, LOINC_CODES.get(measure, "")),
                Amount(value, UCUM_UNITS[result.quantities[measure].unit]),
                method="Automatic, from a Heart MRI" + (", and rough" if result.rough else ""),
            )
            for measure, value in result.measurements.items()
        ]
        yield Report(
            [presenter.summary(), *presenter.evidence().values(), *result.warnings, result.terms],
            observations,
        )

    def _presenter(self, record: Record) -> MriPresenter:
        return MriPresenter(self.result_of(record))
