"""MR and CT images as frames, whether a file holds one or many."""

import math
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ml.readers.archives.sources import Source
from ml.readers.dicom.header import Header, PixelData
from ml.readers.dicom.tags import Tags, moment, number, numbers
from ml.readers.dicom.views import Purpose, purpose, words


@dataclass(frozen=True, slots=True, eq=False)
class Image:
    """A file's pixels: where they are and how they are stored."""

    source: Source
    data: PixelData
    syntax: str
    shape: tuple[int, int, int]  # frames, rows, columns
    bits_allocated: int
    bits_stored: int
    signed: bool


@dataclass(frozen=True, slots=True, eq=False)
class Plane:
    """Where a frame lies in the patient (x to the left, y to the back, z to the head; mm)."""

    position: tuple[float, ...]  # of the first pixel
    orientation: tuple[float, ...]  # along a row, then down a column
    spacing: tuple[float, float]  # between rows, between columns
    shape: tuple[int, int]
    axes: np.ndarray  # unit vectors: along a row, down a column, the normal
    centre: np.ndarray


@dataclass(frozen=True, slots=True, eq=False)
class Frame:
    image: Image
    index: int
    plane: Plane | None
    purpose: Purpose
    words: frozenset[str]  # of the series description
    frame_of_reference: str
    series: tuple[str, float]  # UID, number
    sop_uid: str
    sequence: str
    derived: bool
    thickness: float | None
    echo_time: float | None
    flip_angle: float | None
    acquired: float | None  # seconds
    series_time: float | None
    content_time: float | None
    acquisition_number: float | None
    instance_number: float | None
    temporal_position: float | None
    trigger_ms: float | None
    beat_ms: float | None
    phase_count: float | None
    slope: float
    intercept: float
    inverted: bool


def frame_count(header: Header) -> int:
    return max(1, int(number(header.tags.get("frame_count")) or 1))


def frames_of(source: Source, header: Header, data: PixelData) -> list[Frame]:
    """Each frame, with its attributes taken from its own groups, the shared ones, then the top level."""
    top = header.tags
    count = frame_count(header)
    bits = top.get("bits_allocated", 16)
    shape = (count, top.get("rows", 0), top.get("columns", 0))
    stored = min(bits, top.get("bits_stored") or bits)
    image = Image(source, data, top.get("syntax", ""), shape, bits, stored, top.get("signed") == 1)
    own = header.frame_tags if len(header.frame_tags) == count else [{}] * count
    return [_frame(image, index, top | tags) for index, tags in enumerate(own)]


def _frame(image: Image, index: int, tags: Tags) -> Frame:
    get = tags.get
    stamp = get("acquisition_datetime", "")
    date = get("acquisition_date") or get("series_date") or get("study_date", "")
    trigger = number(get("trigger_time"))
    return Frame(
        image=image,
        index=index,
        plane=_plane(get("position", ""), get("orientation", ""), get("spacing", ""), image.shape[1:]),
        purpose=purpose(tags),
        words=words(get("description", "")),
        frame_of_reference=get("frame_of_reference", ""),
        series=(get("series_uid", ""), number(get("series_number")) or 0),
        sop_uid=get("sop_uid", ""),
        sequence=get("sequence_name", "").lstrip("*")[:3],  # the rest varies with the heart rate
        derived=get("image_type", "").startswith("DERIVED"),
        thickness=number(get("thickness")),
        echo_time=number(get("echo_time")),
        flip_angle=number(get("flip_angle")),
        acquired=moment(stamp[:8], stamp[8:]) or moment(date, get("acquisition_time", "")),
        series_time=moment(date, get("series_time", "")),
        content_time=moment(date, get("content_time", "")),
        acquisition_number=number(get("acquisition_number")),
        instance_number=number(get("instance_number")),
        temporal_position=number(get("temporal_position")),
        trigger_ms=number(get("trigger_delay")) if trigger is None else trigger,
        beat_ms=number(get("beat_ms")),
        phase_count=number(get("phase_count")),
        slope=number(get("slope")) or 1.0,
        intercept=number(get("intercept")) or 0.0,
        inverted=get("photometric") == "MONOCHROME1",
    )


@lru_cache(maxsize=1024)
def _plane(
    position_text: str, orientation_text: str, spacing_text: str, shape: tuple[int, int]
) -> Plane | None:
    position, orientation, spacing = numbers(position_text), numbers(orientation_text), numbers(spacing_text)
    if (len(position), len(orientation), len(spacing)) != (3, 6, 2) or min(*spacing, *shape) <= 0:
        return None
    (a, b, c), (d, e, f) = orientation[:3], orientation[3:]
    axes = np.array([(a, b, c), (d, e, f), (b * f - c * e, c * d - a * f, a * e - b * d)])
    lengths = np.linalg.norm(axes, axis=1, keepdims=True)
    if not all(math.isclose(length, 1, abs_tol=0.02) for length in lengths.flat):
        return None
    axes /= lengths
    centre = position + axes[0] * spacing[1] * (shape[1] - 1) / 2 + axes[1] * spacing[0] * (shape[0] - 1) / 2
    return Plane(position, orientation, (spacing[0], spacing[1]), shape, axes, centre)
