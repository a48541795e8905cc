"""What is stored of an echo's tracing, of a clinician's corrections to it, and of what they sign."""

from typing import Annotated, Literal
from uuid import UUID

from pydantic import FailFast, Field

from ml.band import Band
from ml.echo.reference import Grade
from ml.echo.results import Beat, Measurements, Outline
from ml.stored import Stored
from ml.wording import Message

MOST_POINTS = 2000  # in an outline; the viewer draws at most half as many

View = Literal["a4c", "a2c"]
Pixels = Annotated[float, Field(ge=-10_000, le=20_000)]

BANDS = {"normal": Band.LOW, "moderately reduced": Band.RAISED, "severely reduced": Band.HIGH}


class KeyFrame(Stored):
    frame: Annotated[int, Field(ge=0)]
    outline: Annotated[tuple[tuple[Pixels, Pixels], ...], Field(max_length=MOST_POINTS), FailFast()]


class CorrectedClip(Stored):
    number: int
    ed: KeyFrame
    es: KeyFrame


class Corrections(Stored):
    """Every outline that is measured, whether or not the clinician changed it."""

    tracing: UUID
    views: dict[View, CorrectedClip]


class TracedClip(Stored):
    beat: Beat
    outlines: tuple[Outline, ...]  # of each frame; empty where no ventricle was found
    wall_and_atrium: dict[int, tuple[Outline, Outline]]  # at the beat's two frames; shown, and not measured


class Traced(Stored):
    """What the network made of the clips that were picked. Only a clinician ever sees it."""

    views: dict[View, TracedClip]
    measurements: Measurements
    warnings: tuple[Message, ...]  # about the clips
    model_version: str
    model_checksum: str
    terms: str

    def beats(self, corrections: Corrections) -> dict[View, Beat]:
        return {view: _corrected(clip.beat, corrections.views[view]) for view, clip in self.views.items()}


class Measured(Stored):
    """The numbers that a clinician's outlines give."""

    measurements: Measurements
    grades: dict[str, Grade]
    model_version: str
    model_checksum: str
    terms: str

    @property
    def band(self) -> Band:
        return max(map(band_of, self.grades.values()))


class ReadingResult(Stored):
    measured: Measured | None  # None if they signed a conclusion alone


def band_of(grade: Grade) -> Band:
    return BANDS.get(grade.level, Band.BORDERLINE)


def _corrected(beat: Beat, clip: CorrectedClip) -> Beat:
    frames = {"ed_frame": clip.ed.frame, "es_frame": clip.es.frame}
    return beat.model_copy(update=frames | {"ed": clip.ed.outline, "es": clip.es.outline})
