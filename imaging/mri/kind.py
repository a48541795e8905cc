"""Cine MRI as the history sees it. The web process loads this, so what reads pixels is imported late."""

from collections.abc import Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from django.utils.translation import gettext_lazy as _
from pydantic import BaseModel

from accounts.export import HeldFile
from imaging.mri.change import comparison_with_last
from imaging.mri.forms import MriReadingForm
from imaging.mri.presenter import MriPresenter
from imaging.mri.result import MriResult, PublishedMri
from imaging.mri.standing import PublishedReading, standing_mri
from imaging.reading import readings
from imaging.reading.advice import Advice
from imaging.reading.kind import Analysis, ExamKind, Progress
from imaging.reading.signing import conclusion_in_words, signature_of
from ml.band import Band
from ml.mri.quantities import Measure
from ml.plan import findings
from ml.plan.facts import Standing
from ml.readers.exams import Cine
from predictions.models import Record, State
from predictions.records.exported import Amount, Category, Concept, Observation, Report
from predictions.records.kinds import ROUGHLY, Condition, Statement, statements

if TYPE_CHECKING:
    from ml.readers.dicom.results.types import Results

LOINC_CODES = {Measure.LV_EF: "10230-1"}
UCUM_UNITS = {"%": "%", "mm": "mm", "mL": "mL", "g": "g", "m²": "m2", "mL/m²": "mL/m2", "g/m²": "g/m2"}


class CineMri(ExamKind[MriResult]):
    name = "cine_mri"
    label = _("Heart MRI")
    exam_type = Cine
    has_pdf = True
    result_type = MriResult
    result_template = "imaging/mri.html"
    reading_form = MriReadingForm
    stylesheets = (
        "imaging/result.css",
        "imaging/room.css",
        "imaging/mri.css",
        "imaging/bullseye.css",
        "imaging/image-cnn.css",
    )
    scripts = ("imaging/mri/main.js",)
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

    def prefetch(self, records: list[Record]) -> None:
        readings.prefetch(records)

    def result_context(self, record: Record) -> dict[str, Any]:
        standing = standing_mri(record)
        presenter = MriPresenter(standing.result, standing.reading)
        context = {
            "result": standing.result,
            "presenter": presenter,
            "latest": standing.reading,
            "comparison": comparison_with_last(standing),
        }
        if not standing.reading:
            return context
        automatic = self.result_of(record)
        return context | {
            "automatic": MriPresenter(automatic),
            "beside_automatic": presenter.rows_beside(automatic),
            "earlier": [
                (each, MriPresenter(MriResult.model_validate(each.result), each).summary())
                for each in readings.newest_first(record)[1:]
            ],
        }

    def summary(self, record: Record) -> str:
        return self._presenter(record).summary()

    def evidence(self, record: Record) -> dict[Condition, str]:
        return self._presenter(record).evidence()

    def findings(self, record: Record) -> list[Statement]:
        standing = standing_mri(record)
        result = standing.result
        found = findings.of_mri(result.measurements, result.grades, result.pattern, result.ranges)
        if standing.reading:
            stated = statements(found, Standing.CONFIRMED, entered_at=standing.reading.created_at)
        else:
            stated = statements(found, Standing.FOUND)
        figures = findings.MRI_FIGURES.items()
        in_doubt = [name for name, (measure, _limits) in figures if result.rough or measure in result.ranges]
        return [replace(each, method=ROUGHLY) if each.name in in_doubt else each for each in stated]

    def band(self, record: Record) -> Band | None:
        return standing_mri(record).result.band if record.state == State.DONE else None

    def advice(self, record: Record) -> Advice:
        return self._presenter(record).advice()

    def public_result(self, result: MriResult) -> PublishedMri:
        return PublishedMri.model_validate(dict(result), extra="ignore")

    def published(self, record: Record) -> BaseModel | None:
        if not (reading := readings.latest(record)):
            return super().published(record)
        return PublishedReading(
            **dict(self.public_result(standing_mri(record).result)),
            signed=signature_of(reading),
            automatic=self.public_result(self.result_of(record)),
        )

    def dicom_results(self, record: Record) -> "Results":
        from imaging.mri import dicom_results

        return dicom_results.results(standing_mri(record))

    def pdf(self, record: Record) -> bytes:
        from imaging.mri import pdf_report

        return pdf_report.pdf(standing_mri(record))

    def report(self, record: Record) -> Iterator[Report]:
        presenter = self._presenter(record)
        result, reading = presenter.result, presenter.reading
        method = "Read and signed by a clinician" if reading else "Automatic"
        observations = [
            Observation(
                Category.IMAGING,
                self.known_time(record),
                Concept(result.quantities[measure].label, LOINC_CODES.get(measure, "")),
                Amount(value, UCUM_UNITS[result.quantities[measure].unit]),
                method=". ".join(
                    filter(None, [f"{method}, from a Heart MRI", presenter.measurements.doubt(measure)])
                ),
            )
            for measure, value in result.measurements.items()
        ]
        signed = conclusion_in_words(reading) if reading else ""
        yield Report(
            [presenter.summary(), signed, *presenter.evidence().values(), *result.warnings, result.terms],
            observations,
            is_by_clinician=bool(reading),
        )

    def files(self, record: Record) -> Iterator[HeldFile]:
        yield from super().files(record)
        yield from readings.held_files(record)

    def _presenter(self, record: Record) -> MriPresenter:
        standing = standing_mri(record)
        return MriPresenter(standing.result, standing.reading)
