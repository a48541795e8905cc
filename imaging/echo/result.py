"""What an echo's record stores. It holds no number that we measured: those belong to signed readings."""

from datetime import date
from typing import Annotated, Literal

from pydantic import AfterValidator, AwareDatetime, Field

from imaging.reading.result import ExamInputs, ExamResult
from ml.inputs.catalogue import CATALOGUE
from ml.inputs.echo_report import LESION_NAMES, WALL_NAMES
from ml.inputs.fields import Choice
from ml.readers.echo.clips import why_not_measurable
from ml.readers.exams import EchoMode, EchoView
from ml.stored import Stored
from predictions.check.answers import EnteredQuantity

EJECTION_FRACTION = "lvef"
REPORTED = {name: CATALOGUE[name] for name in (EJECTION_FRACTION, *WALL_NAMES, *LESION_NAMES)}


class ClipDetails(Stored):
    """What its file says."""

    number: int  # from 1
    frames: int
    rows: int
    columns: int
    mode: EchoMode
    view: EchoView | None
    pixel_spacing_mm: tuple[float, float] | None  # between rows, between columns
    frame_ms: float | None  # on average. None for a still, or if the file states no speed
    is_deidentified: bool

    @property
    def is_still(self) -> bool:
        return self.frames == 1


class ClipSummary(ClipDetails):
    view_chances: dict[EchoView, float] = {}  # by the network, only to put the likeliest clips first


class ReportedFinding(Stored):
    value: float | str  # in the standard unit, or a grade. Of a range, the middle
    typed: EnteredQuantity = EnteredQuantity()
    source: Literal["disc", "patient", "clinician"] = "disc"
    clinician_name: str = ""
    entered_at: AwareDatetime | None = None  # None if it came with the clips


def _fits_the_catalogue(findings: dict[str, ReportedFinding]) -> dict[str, ReportedFinding]:
    for name, finding in findings.items():
        if not is_possible(name, finding.value):
            raise ValueError(f"{name} has a value that no report could give.")
    return findings


Findings = Annotated[dict[str, ReportedFinding], AfterValidator(_fits_the_catalogue)]


class EnteredReport(Stored):
    """It takes the place of the disc's, even if it is empty."""

    findings: Findings
    version: int
    scanned_on: date | None = None  # only of an exam that carries no date


class EchoInputs(ExamInputs):
    report: EnteredReport | None = Field(default=None, exclude_if=lambda report: report is None)


class EchoResult(ExamResult):
    clips: tuple[ClipSummary, ...]
    is_named_cardiac: bool  # if not, its tags don't say what was scanned
    disc_findings: Findings = {}  # from the hospital's structured report
    warnings: tuple[str, ...] = ()

    @property
    def is_deidentified(self) -> bool:
        return all(clip.is_deidentified for clip in self.clips)

    @property
    def may_be_measured(self) -> bool:
        return not all(why_not_measurable(clip.mode, clip.frames) for clip in self.clips)


def is_possible(name: str, value: float | str) -> bool:
    declared = REPORTED.get(name)
    if isinstance(declared, Choice):
        return value in declared.options
    return declared is not None and isinstance(value, float) and declared.low <= value <= declared.high
