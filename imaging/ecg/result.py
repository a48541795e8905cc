"""A 12-lead ECG's result, and the trace that is stored beside it."""

from imaging.reading.result import ExamResult
from ml.band import BandBySlug
from ml.ecg.findings import Attended, Concern, Finding, Measurements, Rhythm
from ml.stored import Stored


class PublishedEcg(Stored):
    """What the API and `analyze` give."""

    warnings: tuple[str, ...]
    measurements: Measurements
    findings: dict[Finding, float] | None  # chances; none at a rate on which the model was not validated
    st_elevation_mm: dict[str, float] | None  # by lead; None where it can't be measured
    rhythm: Rhythm
    band: BandBySlug
    emergencies: tuple[Concern, ...]
    terms: str


class EcgResult(ExamResult, PublishedEcg):
    concerns: tuple[tuple[Concern, BandBySlug], ...]  # the most pressing first


class Trace(Stored):
    """The strip as the model saw it, and what its most pressing finding rests on."""

    hertz: int
    to_scale: bool
    microvolts: dict[str, list[int]]  # by lead
    beats_s: list[float]
    finding: Finding | None
    attended: list[Attended]
