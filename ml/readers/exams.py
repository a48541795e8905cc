"""The typed volumes and waveforms that readers produce and analyses consume."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, time
from enum import StrEnum
from typing import Literal

import numpy as np

from ml.refusal import Refusal
from ml.wording import gettext_noop as _
from ml.wording import sentences

ADULT_YEARS = 18
MIN_SLICES = 3
MIN_BEAT_MS, MAX_BEAT_MS = 250, 2500
LEADS = ("I", "II", "III", "aVR", "aVL", "aVF", "V1", "V2", "V3", "V4", "V5", "V6")

WHOLE_EXAM = _("Upload the whole exam, with every folder that the hospital gave you.")
ORIGINALS = _("Ask the hospital for a new disc or download, with the original images of the exam.")
ASK_FOR_STACK = _(
    "Ask the hospital for the whole heart MRI, with the images that its staff call the “short-axis cine”."
)
WRONG_SCALE = sentences(
    _("The scan states a scale that can't be right for a heart MRI, so nothing can be measured."), ORIGINALS
)
HEART_EXAMS = _("Upload an echocardiogram, a heart MRI, a calcium CT or an ECG.")
SINGLE_SLICE = sentences(
    _("The scan has only a single slice or two, and we need slices through the whole heart."), WHOLE_EXAM
)
SINGLE_PHASE = sentences(
    _("The scan shows the heart at a single moment or over part of a beat, and we need a whole heartbeat."),
    WHOLE_EXAM,
)


@dataclass(frozen=True)
class Subject:
    """The person scanned, as far as is known."""

    sex: Literal["male", "female"] | None = None
    age_years: float | None = None
    height_cm: float | None = None
    weight_kg: float | None = None


class ViewName(StrEnum):
    """These describe the views' de-identified copies, so keep them stable."""

    TWO_CHAMBER = _("Two-chamber view")
    THREE_CHAMBER = _("Three-chamber view")
    FOUR_CHAMBER = _("Four-chamber view")
    LV_OUTFLOW = _("LV outflow view")
    RV_OUTFLOW = _("RV outflow view")
    LONG_AXIS = _("Unnamed long-axis view")
    OTHER = _("Unnamed view")


@dataclass(frozen=True)
class CineView:
    """One slice over a heartbeat, in another plane than the short axis."""

    name: ViewName  # several may share one
    pixels: np.ndarray  # (phases, rows, columns), any real dtype
    pixel_spacing_mm: tuple[float, float]  # between rows, between columns
    frame_ms: float | None


@dataclass(frozen=True)
class Cine:
    """A short-axis stack over one heartbeat. Blood is bright; base or apex may come first."""

    pixels: np.ndarray  # (slices, phases, rows, columns), any real dtype
    pixel_spacing_mm: tuple[float, float]  # between rows, between columns
    slice_positions_mm: tuple[float, ...]  # along the normal, ascending; uneven where a slice is missing
    phase_times_ms: tuple[float, ...] | None = None
    subject: Subject = field(default_factory=Subject)
    exam_date: date | None = None
    exam_time: time | None = None
    warnings: tuple[str, ...] = ()
    orientation: tuple[float, ...] | None = None  # in the patient, as DICOM gives it; a NIfTI file has none
    other_views: tuple[CineView, ...] = ()


@dataclass(frozen=True)
class MachineReading:
    """What the recorder itself reported."""

    heart_rate_bpm: float | None = None
    pr_ms: float | None = None
    qrs_ms: float | None = None
    qt_ms: float | None = None
    qtc_ms: float | None = None
    axis_deg: float | None = None
    statements: tuple[str, ...] = ()
    notes_pacing: bool = False  # the file marks a pacemaker or its spikes; False says nothing


@dataclass(frozen=True)
class Ecg:
    """Twelve leads on one timeline. A printed page shows most of them for only a part of it."""

    leads: np.ndarray  # (12, samples), in the order of LEADS; NaN where a sample is missing or not printed
    hertz: float
    in_millivolts: bool = True  # if not, each lead has a scale of its own
    machine: MachineReading = field(default_factory=MachineReading)
    subject: Subject = field(default_factory=Subject)
    exam_date: date | None = None
    exam_time: time | None = None
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class SingleLeadEcg:
    """A strip from a watch or a hand-held recorder."""

    millivolts: np.ndarray  # lead I, or unnamed with a warning; NaN where a sample is missing
    hertz: float
    machine: MachineReading = field(default_factory=MachineReading)
    subject: Subject = field(default_factory=Subject)
    exam_date: date | None = None
    exam_time: time | None = None
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class Ct:
    """Axial slices from head to foot, seen from below: the patient's front is up and their left is right."""

    hounsfield: np.ndarray  # (slices, rows, columns), int16
    pixel_spacing_mm: tuple[float, float]  # between rows, between columns
    slice_positions_mm: tuple[float, ...]  # ascending; uneven where the scanner's steps are
    thickness_mm: float | None = None
    kilovolts: float | None = None
    is_gated: bool = True  # timed to the heartbeat, as the standard asks
    subject: Subject = field(default_factory=Subject)
    exam_date: date | None = None
    exam_time: time | None = None
    warnings: tuple[str, ...] = ()


class EchoMode(StrEnum):
    TISSUE = "2D"
    COLOUR_DOPPLER = "Colour Doppler"
    SPECTRAL_DOPPLER = "Spectral Doppler"
    M_MODE = "M-mode"
    OTHER = "Other"  # 3D, several sectors side by side, or another organ


class EchoView(StrEnum):
    """These name the views in an echo's copies, so keep them stable."""

    A4C = _("Apical four-chamber")
    A2C = _("Apical two-chamber")
    A3C = _("Apical three-chamber")
    A5C = _("Apical five-chamber")
    PLAX = _("Parasternal long-axis")
    PSAX = _("Parasternal short-axis")
    SUBCOSTAL = _("Subcostal")
    SUPRASTERNAL = _("Suprasternal")
    TRANSOESOPHAGEAL = _("Transoesophageal")


@dataclass(frozen=True)
class EchoFrames:
    """One clip, decoded to be measured. The probe is at the top."""

    pixels: np.ndarray  # (frames, rows, columns), grey, uint8
    pixel_spacing_mm: tuple[float, float] | None  # between rows, between columns; None without calibration
    frame_times_ms: tuple[float, ...] | None = None


@dataclass(frozen=True)
class EchoClip:
    """A clip or a still, cropped to the regions that its file declares as image. Its frames wait on disk."""

    number: int  # from 1, in the order in which they were taken
    shape: tuple[int, int, int]  # frames, rows, columns
    mode: EchoMode
    view: EchoView | None  # only if its tags name one
    pixel_spacing_mm: tuple[float, float] | None  # between rows, between columns; None without calibration
    frame_times_ms: tuple[float, ...] | None  # from 0; None for a still, or if the file states no speed
    is_deidentified: bool  # if not, the picture may show a name
    digest: str  # of what it shows
    jpeg_frames: Callable[[], list[bytes]] = field(
        compare=False, repr=False
    )  # as stored; a browser shows them

    @property
    def is_still(self) -> bool:
        return self.shape[0] == 1


class Valve(StrEnum):
    AORTIC = "aortic"
    MITRAL = "mitral"
    TRICUSPID = "tricuspid"
    PULMONARY = "pulmonary"


Lesion = Literal["stenosis", "regurgitation"]
Grade = Literal["none", "trace", "mild", "mild_to_moderate", "moderate", "moderate_to_severe", "severe"]


@dataclass(frozen=True)
class ValveFinding:
    valve: Valve
    lesion: Lesion
    grade: Grade


@dataclass(frozen=True)
class EchoReport:
    """What the hospital's structured report states. A value that it leaves in doubt is absent."""

    ejection_fraction_percent: float | None = None  # of the left ventricle
    septum_mm: float | None = None  # these two at end-diastole
    posterior_wall_mm: float | None = None
    valves: tuple[ValveFinding, ...] = ()


@dataclass(frozen=True)
class Echo:
    """An echocardiogram: the clips and stills of one study."""

    clips: tuple[EchoClip, ...]
    report: EchoReport | None = None
    is_named_cardiac: bool = True  # if not, its tags don't say what was scanned
    subject: Subject = field(default_factory=Subject)
    exam_date: date | None = None
    exam_time: time | None = None
    warnings: tuple[str, ...] = ()

    @property
    def is_deidentified(self) -> bool:
        return all(clip.is_deidentified for clip in self.clips)


Recording = Ecg | SingleLeadEcg
Exam = Cine | Ct | Echo | Recording


class NoScan(Refusal):
    """Nothing in the upload is, or may be, part of an exam."""


def is_exam_date(day: date | None) -> bool:
    """Digital exams are no older than 1980, and a scanner's time zone can be a day ahead of ours."""
    return day is not None and day.year >= 1980 and (day - date.today()).days <= 1


def require_adult(subject: Subject) -> None:
    if subject.age_years is not None and subject.age_years < ADULT_YEARS:
        raise Refusal(
            _("This is a child's exam, and the analysis is made for adults only."),
            _("Ask the hospital for its report."),
        )


def check_spacing(pixel_spacing_mm: tuple[float, float], pitch_mm: float) -> None:
    """Refuse a scale that no cine has: every volume would be wrong by the same factor."""
    if not (all(0.2 <= mm <= 6 for mm in pixel_spacing_mm) and 1.5 <= pitch_mm <= 40):
        raise Refusal(WRONG_SCALE)
