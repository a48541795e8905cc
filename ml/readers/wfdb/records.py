"""WFDB records: a text header, and the signal files that it describes.

The format is at https://physionet.org/physiotools/wag/header-5.htm. The `wfdb` package opens files by their
names, which an upload doesn't keep, and needs pandas.
"""

import math
import re
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, datetime, time
from enum import IntEnum, auto
from pathlib import Path, PurePath

import numpy as np

from ml.readers import limits, people
from ml.readers.archives.sources import Source
from ml.readers.exams import Recording, Subject, is_exam_date
from ml.readers.leads import AS_PDF, UNKNOWN_FORMAT, Channel, lead_named, recording
from ml.readers.notes import Note, as_warnings
from ml.refusal import Refusal
from ml.text_encoding import encoding_of
from ml.wording import gettext_noop as _

MAX_HEADER_BYTES = 64 * 1024
MAX_PADDING_BYTES = 4096
BITS = {"16": 16, "61": 16, "160": 16, "80": 8, "212": 12, "24": 24, "32": 32}
NUMBER = r"[-+]?(?:\d{1,15}(?:\.\d*)?|\.\d+)(?:[eE][-+]?\d{1,2})?"
RECORD = re.compile(rf"\S+\s+(?P<count>\d{{1,4}})(\s+(?P<hertz>{NUMBER})\S*(\s+(?P<length>\d{{1,12}}))?)?")
SIGNAL = re.compile(
    rf"(?P<file>\S+)\s+(?P<format>\d+)(x(?P<repeats>\d{{1,4}}))?(:(?P<skew>\d{{1,9}}))?(\+(?P<offset>\d{{1,9}}))?"
    rf"\s+(?P<gain>{NUMBER})(\((?P<baseline>{NUMBER})\))?(/(?P<unit>\S+))?"
    rf"\s+\d+\s+(?P<zero>{NUMBER})\s+(?P<first>{NUMBER})\s+(?P<checksum>{NUMBER})\s+\d+\s+(?P<label>.+)"
)
BOTH = _("Upload both of its files together: one ends in .hea, and the other in .dat or .mat.")


class Match(IntEnum):
    """What in a file agrees with the header's account of its signals."""

    CUT_SHORT = auto()
    NOTHING = auto()
    UNSTATED = auto()
    FIRST_SAMPLES = auto()
    CHECKSUMS = auto()


@dataclass(frozen=True)
class WfdbFiles:
    header: Source
    others: list[Source]  # the files of the upload that could hold its signals


@dataclass(frozen=True)
class SignalFile:
    name: str
    signals: list[dict[str, str]]  # the fields of each one's line
    length: int  # samples in each; 0 if unstated

    @property
    def least_bytes(self) -> int:
        first = self.signals[0]
        samples = self.length * len(self.signals)
        return int(first["offset"] or 0) + math.ceil(samples * BITS[first["format"]] / 8)

    def samples(self, data: bytes) -> np.ndarray:
        """(signals, samples) as stored."""
        first = self.signals[0]
        values = _unpack(data[int(first["offset"] or 0) :], first["format"])
        length = min(self.length or len(values), len(values) // len(self.signals))
        return values[: length * len(self.signals)].reshape(length, len(self.signals)).T

    def match(self, samples: np.ndarray) -> Match:
        sums, firsts = (
            np.array([float(each[key]) for each in self.signals]) for key in ("checksum", "first")
        )
        if samples.shape[1] < max(self.length, 1):
            return Match.CUT_SHORT
        if self.has_checksums and not ((samples.sum(axis=1) - sums) % 2**16).any():
            return Match.CHECKSUMS
        if firsts.any() and (samples[:, 0] == firsts).all():
            return Match.FIRST_SAMPLES
        return Match.NOTHING if self.has_checksums else Match.UNSTATED

    @property
    def has_checksums(self) -> bool:
        """Some writers put a zero for each."""
        return any(float(signal["checksum"]) for signal in self.signals)


@dataclass(frozen=True)
class WfdbHeader:
    hertz: float
    files: list[SignalFile]
    subject: Subject
    base_date: date | None
    base_time: time | None


def is_header(head: bytes) -> bool:
    lines = [] if b"\0" in head else _lines(_text(head))
    return len(lines) > 1 and bool(RECORD.match(lines[0]) and SIGNAL.fullmatch(lines[1]))


def parse_header(content: bytes) -> WfdbHeader:
    text = _text(content)
    first, *rest = _lines(text)
    record = RECORD.match(first)
    matches = [match for line in rest if (match := SIGNAL.fullmatch(line))]
    if not record or not matches or len(matches) != int(record["count"]):
        raise Refusal(_("The ECG is damaged, or doesn't name every lead."), AS_PDF)
    by_file: dict[str, list[dict[str, str]]] = {}
    for signal in (match.groupdict("") for match in matches):
        if signal["format"] not in BITS or int(signal["repeats"] or 1) != 1 or int(signal["skew"] or 0):
            raise Refusal(UNKNOWN_FORMAT)
        by_file.setdefault(signal["file"], []).append(signal)
    files = [SignalFile(name, signals, int(record["length"] or 0)) for name, signals in by_file.items()]
    if sum(file.least_bytes for file in files) > limits.MAX_WAVEFORM_BYTES:
        raise Refusal(limits.long_recording(limits.MAX_WAVEFORM_BYTES))
    return WfdbHeader(
        float(record["hertz"] or 250), files, _subject(text), _base_date(first), _base_time(first)
    )


def on_disk(header: Path) -> list[Path]:
    """The signal files that lie beside a header; none if it is not one."""
    with suppress(OSError, ValueError, Refusal):
        if header.is_file():
            with header.open("rb") as file:
                content = file.read(MAX_HEADER_BYTES)
            if is_header(content):
                named = (header.parent / PurePath(file.name).name for file in parse_header(content).files)
                return [path for path in named if path.is_file()]
    return []


def read_wfdb(uploaded: WfdbFiles, budget: limits.Budget) -> Recording:
    if not uploaded.others:
        raise Refusal(_("This ECG comes as two files, and the one with its traces is missing."), BOTH)
    with uploaded.header.open() as stream:
        record = parse_header(stream.read(MAX_HEADER_BYTES))
    channels, notes = [], set()
    for file in record.files:
        match, samples = _find(file, uploaded, budget)
        if file.has_checksums and match != Match.CHECKSUMS:
            notes.add(Note.CHECKSUM)
        channels += [_channel(signal, row) for signal, row in zip(file.signals, samples, strict=True)]
    length = min(len(channel.values) for channel in channels)
    ecg = recording([replace(each, values=each.values[:length]) for each in channels], record.hertz)
    return replace(
        ecg,
        subject=record.subject,
        exam_date=record.base_date,
        exam_time=record.base_time,
        warnings=(*as_warnings(notes), *ecg.warnings),
    )


def _find(file: SignalFile, uploaded: WfdbFiles, budget: limits.Budget) -> tuple[Match, np.ndarray]:
    """By its name where names were kept, and otherwise by its size and what the header says of its samples."""
    name = (PurePath(uploaded.header.name).parent / file.name).as_posix().casefold()
    named = [source for source in uploaded.others if source.name.casefold() == name]
    most = file.least_bytes + MAX_PADDING_BYTES if file.length else limits.MAX_WAVEFORM_BYTES
    sized = [source for source in uploaded.others if file.least_bytes <= source.size <= most]
    best = Match.CUT_SHORT
    found: dict[bytes, np.ndarray] = {}
    for source in named or sized:
        with source.open() as stream:
            data = stream.read(most)
        budget.waveforms.spend(len(data))
        match = file.match(samples := file.samples(data))
        if match == Match.CHECKSUMS:
            return match, samples
        if match > best:
            best, found = match, {}
        if match == best and len(found) < 2:
            found[data] = samples
    if best < (Match.NOTHING if named else Match.UNSTATED):
        raise Refusal(
            _("The file with the ECG's traces is missing, cut short or from another recording."), BOTH
        )
    if len(found) > 1:
        raise Refusal(_("We can't tell which files belong to this ECG."), _("Upload one ECG at a time."))
    return best, found.popitem()[1]


def _channel(signal: dict[str, str], stored: np.ndarray) -> Channel:
    gain = float(signal["gain"])  # zero means uncalibrated
    values = (stored - float(signal["baseline"] or signal["zero"])) / (gain or 200)
    values[stored == -(2 ** (BITS[signal["format"]] - 1))] = np.nan
    return Channel(lead_named(signal["label"]), (signal["unit"] or "mV") if gain else "", values)


def _unpack(data: bytes, format: str) -> np.ndarray:
    bits = BITS[format]
    size = 3 if bits == 12 else bits // 8
    if bits == 12 and len(data) % 3 == 2:  # an odd number of samples
        data += b"\0"
    octets = np.frombuffer(data, np.uint8, len(data) // size * size).reshape(-1, size)
    if bits == 12:
        low, shared, high = octets.T.astype(np.int32)
        values = np.column_stack([low | (shared & 15) << 8, high | (shared >> 4) << 8]).ravel()
    else:
        values = (octets[:, ::-1] if format == "61" else octets) @ 256 ** np.arange(size)
    half = 2 ** (bits - 1)
    return (values if format in ("80", "160") else values ^ half) - half


def _subject(text: str) -> Subject:
    """Age and sex are comments by convention, as in `# Age: 74` or `#<age>: 74 <sex>: M`."""
    age, sex = (
        re.search(rf"^#.*?\b{name}>?:\s*({pattern})", text, re.IGNORECASE | re.MULTILINE)
        for name, pattern in (("age", r"\d{1,3}"), ("sex", "[MF]"))
    )
    return people.plausible_subject(sex=sex[1] if sex else "", age_years=int(age[1]) or None if age else None)


def _base_date(record_line: str) -> date | None:
    with suppress(ValueError):
        day = datetime.strptime(record_line.split()[-1], "%d/%m/%Y").date()
        return day if is_exam_date(day) else None
    return None


def _base_time(record_line: str) -> time | None:
    """The record line's fifth field, to the second."""
    with suppress(ValueError, IndexError):
        return datetime.strptime(record_line.split()[4].partition(".")[0], "%H:%M:%S").time()
    return None


def _text(content: bytes) -> str:
    return content.decode(encoding_of(content) or "ascii", "replace").replace("\r", "\n")


def _lines(text: str) -> list[str]:
    return [line for line in map(str.strip, text.split("\n")) if line and not line.startswith("#")]
