"""Reads an echo's files one at a time, a few frames at once, so that no disc has to fit in memory."""

import hashlib
import os
import struct
import weakref
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from tempfile import TemporaryFile

from ml.readers import limits
from ml.readers.archives.sources import DAMAGED_IMAGE, HEAD_BYTES, Source
from ml.readers.dicom import details, pixels
from ml.readers.dicom.attributes import Attributes, moment
from ml.readers.dicom.frames import Image, image_of
from ml.readers.dicom.header import DamagedHeader, Header, parsing, read_header
from ml.readers.dicom.studies import DicomStudy
from ml.readers.echo import copies
from ml.readers.echo.labels import Scanned, view_of, what_was_scanned
from ml.readers.echo.pictures import Encoding, Picture, crop_and_encode
from ml.readers.echo.report import read_report
from ml.readers.echo.screen import Screen, frame_times_ms, screen_of
from ml.readers.exams import HEART_EXAMS, Echo, EchoClip, EchoMode, EchoReport, EchoView
from ml.readers.isolation import run_isolated
from ml.readers.notes import Note, as_warnings
from ml.refusal import Refusal
from ml.wording import gettext_noop, sentences

NOT_THE_HEART = sentences(
    gettext_noop("This exam is an ultrasound of something other than your heart, by its labels."), HEART_EXAMS
)
TOO_LONG = sentences(
    gettext_noop("A clip is far longer than an echo's."),
    gettext_noop("Ask the hospital for clips of a few heartbeats."),
)
BATCH_PIXELS = 12_000_000


@dataclass(frozen=True)
class ClipFile:
    """What is needed of a clip's header."""

    image: Image
    screen: Screen
    scanned: Scanned
    view: EchoView | None
    frame_times_ms: tuple[float, ...] | None
    order: tuple[float, ...]
    original: copies.Original | None  # if it is one of our copies


class Spool:
    """A nameless file of JPEG frames, which goes with the last clip that needs it."""

    def __init__(self) -> None:
        self.file = TemporaryFile()  # noqa: SIM115
        weakref.finalize(self, self.file.close)

    def add(self, jpeg: bytes) -> tuple[int, int]:
        place = len(jpeg), self.file.tell()
        self.file.write(jpeg)
        return place

    def read(self, places: list[tuple[int, int]]) -> list[bytes]:
        self.file.flush()
        return [os.pread(self.file.fileno(), *place) for place in places]


def read_echo(study: DicomStudy, budget: limits.Budget, progress: Callable[[float], None]) -> Echo:
    files = sorted(_clip_files(study.ultrasound, budget), key=lambda file: file.order)
    scanned = {file.scanned for file in files}
    if Scanned.SOMETHING_ELSE in scanned and Scanned.HEART not in scanned:
        raise Refusal(NOT_THE_HEART)
    spool, failures = Spool(), [DAMAGED_IMAGE] * (len(study.ultrasound) - len(files))
    clips: dict[str, EchoClip] = {}  # by digest, since discs repeat files
    for done, file in enumerate(files, 1):
        budget.echo_pixels.spend(min(file.image.pixel_count, limits.MAX_CLIP_PIXELS))
        try:
            clip = _read_clip(file, len(clips) + 1, spool)
        except Refusal as refusal:
            failures.append(refusal.message)
        else:
            clips.setdefault(clip.digest, clip)
        progress(done / len(files))
    if not clips:
        raise Refusal(failures[-1])
    notes = study.notes | ({Note.CLIPS_LEFT_OUT} if failures else set())
    report = _report(study, budget)
    is_named_cardiac = Scanned.HEART in scanned or report is not None  # which holds only a heart's findings
    echo = Echo(tuple(clips.values()), report, is_named_cardiac, warnings=as_warnings(notes))
    return details.with_details(echo, study.details)


def _headers(sources: list[Source], budget: limits.Budget) -> Iterator[tuple[Source, Header]]:
    for source in sources:
        with source.open() as stream:
            header = read_header(stream, stream.read(HEAD_BYTES), budget)
        assert header  # it was read when the files were sorted
        yield source, header


def _clip_files(sources: list[Source], budget: limits.Budget) -> Iterator[ClipFile]:
    for source, header in _headers(sources, budget):
        assert header.pixel_data
        tags, image = header.attributes, image_of(source, header, header.pixel_data)
        with suppress(DamagedHeader), parsing(tags.meter, budget):
            file = ClipFile(
                image,
                screen_of(tags),
                what_was_scanned(tags),
                view_of(tags),
                frame_times_ms(tags, image.shape[0]),
                (tags.number("SeriesNumber") or 0, tags.number("InstanceNumber") or 0, _written_at(tags)),
                copies.original_of(tags),
            )
            yield file


def _written_at(attributes: Attributes) -> float:
    return moment(attributes.text("ContentDate"), attributes.text("ContentTime")) or 0


def _read_clip(file: ClipFile, number: int, spool: Spool) -> EchoClip:
    screen, digest = file.screen, hashlib.sha256()
    places: list[tuple[int, int]] = []
    shows_text = shows_flow = False
    for picture in _pictures(file.image, screen):
        places.append(spool.add(picture.jpeg))
        digest.update(picture.digest)
        shows_text |= picture.shows_text
        shows_flow |= picture.shows_flow
    mode = EchoMode.COLOUR_DOPPLER if shows_flow and screen.mode is EchoMode.TISSUE else screen.mode
    clip = EchoClip(
        number=number,
        shape=(len(places), *screen.kept.shape),
        mode=EchoMode.OTHER if file.scanned is Scanned.SOMETHING_ELSE else mode,
        view=file.view,
        pixel_spacing_mm=screen.pixel_spacing_mm,
        frame_times_ms=file.frame_times_ms,
        is_deidentified=not (screen.may_hold_banner or shows_text),
        digest=digest.hexdigest(),
        jpeg_frames=partial(spool.read, places),
    )
    return replace(clip, **vars(file.original)) if file.original else clip


def _pictures(image: Image, screen: Screen) -> Iterator[Picture]:
    _, rows, columns = image.shape
    limits.check_size(rows, columns, 1)
    pixels.check_encoding(image)
    if image.pixel_count > limits.MAX_CLIP_PIXELS:
        raise Refusal(TOO_LONG)
    encoding = Encoding(
        image.decoder_syntax, pixels.options_of(image) | {"number_of_frames": 1}, image.palette
    )
    streams = pixels.frame_streams(image)
    try:
        while batch := list(islice(streams, max(1, BATCH_PIXELS // (rows * columns)))):
            yield from run_isolated(crop_and_encode, batch, encoding, screen, too_hard=pixels.UNDECODABLE)
    except (ValueError, struct.error) as error:  # pydicom's, when it can't tell the frames apart
        raise Refusal(DAMAGED_IMAGE) from error


def _report(study: DicomStudy, budget: limits.Budget) -> EchoReport | None:
    reports = sorted((header.attributes for _, header in _headers(study.reports, budget)), key=_written_at)
    return read_report(reports, budget)
