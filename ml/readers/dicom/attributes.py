"""A header's values, by pydicom's keywords. One that is empty or makes no sense counts as absent."""

import io
import warnings
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import date, time
from functools import lru_cache

from pydicom import Dataset, config
from pydicom.datadict import keyword_dict
from pydicom.dataelem import DataElement, RawDataElement, convert_raw_data_element
from pydicom.filereader import read_sequence
from pydicom.multival import MultiValue
from pydicom.sequence import Sequence

from ml.readers.dicom.streams import HeaderStream, Meter

MAX_TEXT_BYTES = 512


class Converter:
    """Has pydicom convert each distinct value once. A scan's files repeat nearly all of them."""

    def __init__(self) -> None:
        self.texts: dict[tuple[object, ...], str] = {}

    def text(self, raw: RawDataElement, encodings: tuple[str, ...]) -> str:
        value = (raw.value or b"")[:MAX_TEXT_BYTES]
        key = int(raw.tag), raw.VR, value, raw.is_little_endian, encodings
        if key not in self.texts:
            self.texts[key] = _as_text(raw._replace(value=value, length=len(value)), encodings)
        return self.texts[key]


def _as_text(raw: RawDataElement, encodings: tuple[str, ...]) -> str:
    # pydicom's complaints quote the value, which must not reach a log.
    with suppress(Exception), warnings.catch_warnings(action="ignore"), config.disable_value_validation():
        value = convert_raw_data_element(raw, encoding=list(encodings)).value
        if not isinstance(value, bytes | Sequence | None):
            return "\\".join(map(str, value if isinstance(value, MultiValue | list) else [value])).strip(
                " \0"
            )
    return ""


@dataclass(frozen=True, slots=True)
class Attributes:
    """Where several keywords are given, the first that has a value counts."""

    elements: dict[int, RawDataElement | DataElement]  # pydicom parses only some sequences at once
    encodings: tuple[str, ...]
    converter: Converter
    meter: Meter

    @classmethod
    def of(cls, dataset: Dataset, converter: Converter, meter: Meter) -> "Attributes":
        elements = {int(tag): element for tag, element in dataset.items() if element.value}
        encodings = dataset.original_character_set
        return cls(
            elements, (encodings,) if isinstance(encodings, str) else tuple(encodings), converter, meter
        )

    def __or__(self, other: "Attributes") -> "Attributes":
        """As with dictionaries, the values of `other` win."""
        return Attributes(self.elements | other.elements, other.encodings, self.converter, self.meter)

    def only(self, *keywords: str) -> "Attributes":
        tags = map(keyword_dict.__getitem__, keywords)
        return replace(self, elements={tag: self.elements[tag] for tag in tags if tag in self.elements})

    def text(self, *keywords: str) -> str:
        """In the file's character set, with a backslash between values."""
        for keyword in keywords:
            element = self.elements.get(keyword_dict[keyword])
            if isinstance(element, RawDataElement) and (text := self.converter.text(element, self.encodings)):
                return text
        return ""

    def number(self, *keywords: str) -> float | None:
        return next(iter(numbers(self.text(*keywords))), None)

    def integer(self, keyword: str) -> int:
        return int(self.number(keyword) or 0)

    def binary(self, keyword: str) -> bytes:
        element = self.elements.get(keyword_dict[keyword])
        return (element.value or b"") if isinstance(element, RawDataElement) else b""

    def items(self, keyword: str) -> list["Attributes"]:
        """A sequence's items. Parsing them can fail: see `header.parsing`."""
        element = self.elements.get(keyword_dict[keyword])
        sequence = element.value if isinstance(element, DataElement) else ()
        if isinstance(element, RawDataElement):
            stream = HeaderStream(self.binary(keyword), io.BytesIO(), self.meter)
            sequence = read_sequence(
                stream, element.is_implicit_VR, element.is_little_endian, stream.size, list(self.encodings)
            )
        return [Attributes.of(item, self.converter, self.meter) for item in sequence]

    @property
    def sop_class(self) -> str:
        return self.text("SOPClassUID", "MediaStorageSOPClassUID")

    @property
    def image_type(self) -> str:
        return self.text("FrameType", "ImageType")

    @property
    def sequence_name(self) -> str:
        return self.text("PulseSequenceName", "SequenceName")


@lru_cache(maxsize=4096)
def numbers(text: str) -> tuple[float, ...]:
    """The values of a decimal string; none if any is not a number. Some exporters write decimal commas."""
    with suppress(ValueError):
        values = tuple(float(part) for part in text.replace(",", ".").split("\\"))
        if all(abs(value) < 1e15 for value in values):
            return values
    return ()


def day(text: str) -> date | None:
    """A real date. Anonymisers leave zeros or 1 January 1900 in its place."""
    with suppress(ValueError):
        value = date.fromisoformat(text.replace(".", "").replace("-", "")[:8])
        if value > date(1901, 1, 1):
            return value
    return None


def clock(text: str) -> time | None:
    """The time of day at the place of the exam."""
    with suppress(ValueError):
        return time.fromisoformat(text).replace(tzinfo=None)
    return None


@lru_cache(maxsize=4096)
def moment(date_text: str, time_text: str) -> float | None:
    """Seconds on a clock that runs on past midnight, where the date is known."""
    at = clock(time_text)
    if at is None:
        return None
    days = (day(date_text) or date.min).toordinal()
    return days * 86400 + at.hour * 3600 + at.minute * 60 + at.second + at.microsecond / 1e6
