"""Reads a DICOM file as far as its pixels, within the upload's limits."""

import re
import struct
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import reduce
from operator import or_
from typing import IO

from pydicom import Dataset, config
from pydicom.errors import BytesLengthException
from pydicom.filereader import read_dataset
from pydicom.uid import DeflatedExplicitVRLittleEndian

from ml.readers import limits
from ml.readers.dicom.attributes import Attributes, Converter
from ml.readers.dicom.streams import HeaderStream, Meter

PIXEL_DATA = 0x7FE00010
FIRST_GROUPS = (b"\x02\x00", b"\x08\x00", b"\x00\x08")  # how a file without a preamble can start
UID, MODALITY = re.compile(r"\d\.\d+\."), re.compile("[A-Z]{2,16}")
PARSING_ERRORS = (
    BytesLengthException,
    LookupError,
    NotImplementedError,
    OverflowError,
    RecursionError,
    TypeError,
    ValueError,
    struct.error,
)
# The functional groups of an enhanced image that say what a classic one says at its top level.
FUNCTIONAL_GROUPS = (
    "CardiacSynchronizationSequence",
    "ContrastBolusUsageSequence",
    "CTImageFrameTypeSequence",
    "CTXRayDetailsSequence",
    "FrameContentSequence",
    "MREchoSequence",
    "MRImageFrameTypeSequence",
    "MRImagingModifierSequence",
    "MRModifierSequence",
    "MRTimingAndRelatedParametersSequence",
    "PixelMeasuresSequence",
    "PixelValueTransformationSequence",
    "PlaneOrientationSequence",
    "PlanePositionSequence",
    "UnassignedPerFrameConvertedAttributesSequence",
    "UnassignedSharedConvertedAttributesSequence",
)


class DamagedHeader(Exception):
    """The file starts as DICOM but can't be followed to its end."""


@dataclass(frozen=True, slots=True)
class PixelData:
    """Where the pixels lie. In a deflated file the offset counts from `deflated_from`, once inflated."""

    offset: int
    length: int
    deflated_from: int | None


@dataclass(frozen=True, slots=True)
class Header:
    dataset: Dataset
    attributes: Attributes  # the file meta and the top level, under the shared functional groups
    per_frame: list[Attributes]
    waveforms: list[Attributes]  # the multiplex groups
    pixel_data: PixelData | None

    @property
    def is_little_endian(self) -> bool:
        return bool(self.dataset.original_encoding[1])


def read_header(
    stream: IO[bytes], head: bytes, budget: limits.Budget, converter: Converter | None = None
) -> Header | None:
    """The header of a stream from which `head` has been read, or None if it isn't DICOM."""
    start = 132 if head[128:132] == b"DICM" else 4 if head.startswith(b"DICM") else 0
    if not start and head[:2] not in FIRST_GROUPS:
        return None
    meter = Meter()
    file = HeaderStream(head, stream, meter)
    file.seek(start)
    parser = _Parser(file, converter or Converter())
    try:
        with parsing(meter, budget):
            header = parser.header()
    except DamagedHeader:
        if start or _is_dicom(parser.attributes):
            raise
        return None
    return header if _is_dicom(header.attributes) else None


@contextmanager
def parsing(meter: Meter, budget: limits.Budget) -> Iterator[None]:
    """Charges the upload for what pydicom parses, and turns its errors into `DamagedHeader`."""
    elements, size = meter.elements, meter.bytes
    try:
        # Its warnings quote values, which must not reach a log.
        with warnings.catch_warnings(action="ignore"), config.disable_value_validation():
            try:
                yield
            except OSError as error:  # pydicom's wrapping of whatever stops it between a sequence's items
                raise error.__context__ or error from None
    except PARSING_ERRORS as error:
        raise DamagedHeader from error
    finally:
        budget.elements.spend(meter.elements - elements)
        budget.header_bytes.spend(meter.bytes - size)


def _is_dicom(attributes: Attributes) -> bool:
    """By the values, since a file of raw samples can happen to start as these attributes do."""
    return bool(UID.match(attributes.sop_class) or MODALITY.fullmatch(attributes.text("Modality")))


class _Parser:
    def __init__(self, file: HeaderStream, converter: Converter) -> None:
        self.file, self.converter = file, converter
        self.attributes = Attributes.of(Dataset(), converter, file.meter)  # as far as they are known
        self.deflated_from: int | None = None
        self.pixel_data: PixelData | None = None
        self.has_stopped = False

    def header(self) -> Header:
        self._read(stop_when=lambda tag, vr, length: tag >> 16 != 2)
        if self.attributes.text("TransferSyntaxUID") == DeflatedExplicitVRLittleEndian:
            self.deflated_from, self.file = self.file.tell(), self.file.inflated()
        dataset = self._read(stop_when=self._is_at_pixels)
        if not dataset or (self.file.is_cut_short and not self.has_stopped):
            raise DamagedHeader
        top = self.attributes
        for shared in _functional_groups(top, "SharedFunctionalGroupsSequence")[:1]:
            top |= shared
        per_frame = _functional_groups(top, "PerFrameFunctionalGroupsSequence")
        return Header(dataset, top, per_frame, top.items("WaveformSequence"), self.pixel_data)

    def _read(self, stop_when: Callable[[int, str | None, int], bool]) -> Dataset:
        # The encoding is taken from the first element: the stated syntax may be missing or wrong.
        start = self.file.tell()
        first = self.file.read(6)
        self.file.seek(start)
        is_explicit = first[4:].isalpha() and first[4:].isupper()
        is_big_endian = first[:1] == b"\0" and any(first[:2])
        dataset = read_dataset(self.file, not is_explicit, not is_big_endian, stop_when=stop_when)
        self.attributes |= Attributes.of(dataset, self.converter, self.file.meter)
        return dataset

    def _is_at_pixels(self, tag: int, vr: str | None, length: int) -> bool:
        tag = int(tag)  # quicker to compare than pydicom's own type
        if tag == 0 and length == 0:  # a stretch of zeros, which would parse as empty elements
            raise DamagedHeader
        if tag == PIXEL_DATA:
            self.pixel_data = PixelData(self.file.tell(), length, self.deflated_from)
        self.has_stopped = tag >= PIXEL_DATA
        return self.has_stopped


def _functional_groups(top: Attributes, keyword: str) -> list[Attributes]:
    """Each item of the sequence, with its groups flattened."""
    flattened = []
    for item in top.items(keyword):
        groups = (group for name in FUNCTIONAL_GROUPS for group in item.items(name))
        flattened.append(reduce(or_, groups, item.only()))
    return flattened
