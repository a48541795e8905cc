"""A signed echo, for the API and for FHIR."""

from datetime import date

from pydantic import BaseModel, field_serializer

from imaging.echo.reading.presenter import QUANTITIES, ReadingPresenter, summary_of
from imaging.echo.reading.standing import SignedEcho
from imaging.echo.reading.types import Measured
from imaging.reading.result import Signature
from imaging.reading.signing import conclusion_in_words, signature_of
from ml.echo.results import Measurements
from ml.wording import Message, render
from predictions.records.exported import Amount, Category, Concept, Observation, Report

LOINC_CODES = {"lv_ef_percent": "10230-1"}


class PublishedMeasurements(Measurements):
    @field_serializer("warnings")
    def _in_english(self, warnings: tuple[Message, ...]) -> list[str]:
        return list(map(render, warnings))


class PublishedMeasured(Measured):
    measurements: PublishedMeasurements


class PublishedReading(BaseModel):
    signed: Signature
    measured: PublishedMeasured | None  # None if the clinician signed a conclusion alone


def published(signed: SignedEcho) -> PublishedReading:
    measured = PublishedMeasured.model_validate(signed.result.model_dump()) if signed.result else None
    return PublishedReading(signed=signature_of(signed.reading), measured=measured)


def report(signed: SignedEcho, when: date | None) -> Report:
    conclusion = [summary_of(result := signed.result), conclusion_in_words(signed.reading)]
    if not result:
        return Report(conclusion, is_by_clinician=True)
    observations = [
        Observation(
            Category.IMAGING,
            when,
            Concept(str(term), LOINC_CODES.get(name, "")),
            Amount(round(value, 1), unit.strip()),
            method=f"Read and signed by a clinician, on an echo, by the {ReadingPresenter(result).method()}",
        )
        for name, (term, *_, unit) in QUANTITIES.items()
        if (value := getattr(result.measurements, name)) is not None
    ]
    return Report(
        [*conclusion, *map(render, result.measurements.warnings), result.terms],
        observations,
        is_by_clinician=True,
    )
