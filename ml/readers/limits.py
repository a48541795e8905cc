"""How much one upload may hold. Each limit lies above what a hospital's disc brings."""

from dataclasses import dataclass

from ml.refusal import Refusal
from ml.wording import Message, message, sentences
from ml.wording import gettext_noop as _

MAX_UPLOAD_BYTES = 2 * 1024**3
MAX_FILES = 20_000
MAX_UNPACKED_BYTES = 8 * 1024**3
MAX_ZIP_DEPTH = 3  # a zip in a zip in a zip
MAX_ZIP_INDEX_BYTES = 12 * 1024**2
MAX_INNER_ZIP_RATIO = 200  # a zip of uncompressed scans shrinks about threefold when zipped again
MAX_HEADER_BYTES = 64 * 1024**2
MAX_TRAILING_BYTES = 16 * 1024**2  # after the pixels
MAX_HEADER_ELEMENTS = 2_000_000
MAX_HEADER_ITEMS = 300_000  # an enhanced image has about 25 for each frame
MAX_UPLOAD_ELEMENTS = 20_000_000
MAX_EXAMS = 30
MAX_STRIPS = 2000  # beside those exams: one a day from a watch, for five years
MAX_FRAMES = 100_000
MAX_FRAME_SIDE = 2048
MAX_CINE_PIXELS = 200_000_000  # 25 slices of 30 phases at 512 × 512
MAX_UPLOAD_PIXELS = 2 * MAX_CINE_PIXELS
MAX_VIEW_PIXELS = 80_000_000  # of the cines' other views: 40 of 30 phases at 256 × 256
MAX_CLIP_PIXELS = 600_000_000  # of an echo: 12 s at 60 frames a second, at 1,024 × 768
MAX_ECHO_PIXELS = 30_000_000_000  # what 2 GB of JPEG holds; only a few frames are in memory at once
MAX_CHANNELS = 128
MAX_WAVEFORM_BYTES = 32 * 1024**2  # twenty minutes of twelve leads at 1,000 Hz
MAX_ECG_FILE_BYTES = 8 * 1024**2  # of XML or text; a resting ECG has about 0.3 MB
MAX_PDF_BYTES = 50 * 10**6
MAX_PARSING_SECONDS = 300  # on all of the PDFs and the ECG files that are not DICOM or WFDB

ONE_EXAM = _("Upload only the heart exam, as the hospital gave it to you.")
FRESH_COPY = _("Ask the hospital for a fresh copy of the original images.")
TOO_MANY_FILES = message(_("The upload holds more than %(most)s files."), most=MAX_FILES)


@dataclass
class Allowance:
    """A running total that refuses once it passes its limit."""

    left: int
    excess: str | Message

    def spend(self, amount: int) -> None:
        self.left -= amount
        if self.left < 0:
            raise Refusal(self.excess, ONE_EXAM)


class Budget:
    """What is left of the limits for one upload."""

    def __init__(self, *, other_views: bool = True) -> None:
        self.view_pixels = MAX_VIEW_PIXELS if other_views else None  # views past it are left out
        larger = message(
            _("The upload is larger than %(gigabytes)s GB."), gigabytes=MAX_UPLOAD_BYTES // 1024**3
        )
        unpacks = message(
            _("The upload unpacks to more than %(gigabytes)s GB."), gigabytes=MAX_UNPACKED_BYTES // 1024**3
        )
        self.uploaded = Allowance(MAX_UPLOAD_BYTES, larger)
        self.files = Allowance(MAX_FILES, TOO_MANY_FILES)
        self.zip_entries = Allowance(10 * MAX_FILES, self.files.excess)  # with folders and clutter
        self.unpacked = Allowance(MAX_UNPACKED_BYTES, unpacks)
        self.inner_zips = Allowance(
            MAX_UPLOAD_BYTES, _("The upload holds zips within zips that are too large to unpack.")
        )
        self.header_bytes = Allowance(
            MAX_UPLOAD_BYTES, _("The upload holds far more details than any scan does.")
        )
        self.elements = Allowance(MAX_UPLOAD_ELEMENTS, self.header_bytes.excess)
        self.frames = Allowance(
            MAX_FRAMES, message(_("The upload declares more than %(most)s images."), most=MAX_FRAMES)
        )
        self.waveforms = Allowance(
            MAX_UPLOAD_BYTES // 8, _("The upload holds more ECG data than we can read at once.")
        )
        self.parsing_ms = Allowance(
            1000 * MAX_PARSING_SECONDS, _("The upload holds more ECGs and PDFs than we can read at once.")
        )
        self.pixels = Allowance(
            MAX_UPLOAD_PIXELS, _("The upload holds more image data than we can read at once.")
        )
        self.echo_pixels = Allowance(MAX_ECHO_PIXELS, self.pixels.excess)


def long_recording(limit_bytes: int) -> Message:
    return sentences(
        message(
            _("The ECG is larger than %(megabytes)s MB, as a recording over hours is."),
            megabytes=limit_bytes // 1024**2,
        ),
        _("Upload a resting 12-lead ECG, which lasts about ten seconds."),
    )


def check_exam_count(count: int) -> None:
    if count > MAX_EXAMS:
        raise Refusal(message(_("The upload holds more than %(most)s exams."), most=MAX_EXAMS), ONE_EXAM)


def check_strip_count(count: int) -> None:
    if count > MAX_STRIPS:
        raise Refusal(
            message(_("The upload holds more than %(most)s ECGs."), most=MAX_STRIPS),
            _("Upload the latest of them."),
        )


def check_size(rows: int, columns: int, frames: int) -> None:
    """Refuse declared dimensions that no heart scan has, before any memory is set aside for them."""
    if max(rows, columns) > MAX_FRAME_SIDE:
        raise Refusal(
            message(
                _(
                    "The scan declares images of %(columns)s × %(rows)s pixels, and we read up to %(most)s a side."
                ),
                columns=columns,
                rows=rows,
                most=MAX_FRAME_SIDE,
            ),
            FRESH_COPY,
        )
    if rows * columns * frames > MAX_CINE_PIXELS:
        raise Refusal(
            message(
                _("The scan declares more than %(most)s million pixels, far more than a heart scan has."),
                most=MAX_CINE_PIXELS // 10**6,
            ),
            FRESH_COPY,
        )
