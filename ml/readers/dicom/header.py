"""Reads the few attributes that intake needs from the start of a DICOM file.

pydicom takes several times as long, inflates a deflated file whole, and builds every sequence that
a file declares. This walk stops at the pixels and is bounded in bytes, elements and depth.
"""

import io
import re
import struct
import zlib
from dataclasses import dataclass
from typing import IO, Any, cast

from ml.readers import limits
from ml.readers.dicom.tags import (
    BINARY,
    FRAME_GROUPS,
    FUNCTIONAL_GROUPS,
    LISTS,
    PIXEL_DATA,
    PLACES,
    SHARED_GROUPS,
    TEXT,
    Tags,
)
from ml.refusal import Refusal

DEFLATED = "1.2.840.10008.1.2.1.99"
UNDEFINED = 0xFFFFFFFF
ITEM, ITEM_END, SEQUENCE_END = 0xFFFEE000, 0xFFFEE00D, 0xFFFEE0DD
LONG_VRS = {b"OB", b"OD", b"OF", b"OL", b"OV", b"OW", b"SQ", b"SV", b"UC", b"UN", b"UR", b"UT", b"UV"}
KEPT = {*TEXT, *BINARY, *PLACES}
ENTERED = {SHARED_GROUPS, FRAME_GROUPS, *FUNCTIONAL_GROUPS, *LISTS}
MAX_TEXT_BYTES = 256
UID, MODALITY = re.compile(r"\d\.\d+\."), re.compile("[A-Z]{2,16}")
OVERSIZED = f"A file has a far larger header than any scan does. {limits.ONE_EXAM}"


class DamagedHeader(Exception):
    """The file starts as DICOM but can't be followed to its end."""


@dataclass(frozen=True, slots=True)
class PixelData:
    """Where the pixels lie. In a deflated file the offset counts from `deflated_from`, once inflated."""

    offset: int
    length: int
    byte_order: str
    deflated_from: int | None


@dataclass(frozen=True, slots=True)
class Header:
    tags: Tags  # the top level, under the shared functional groups
    frame_tags: list[Tags]
    pixel_data: PixelData | None
    byte_order: str
    deflated_from: int | None


def read_header(stream: IO[bytes], head: bytes, budget: limits.Budget) -> Header | None:
    """The header of a stream from which `head` has been read, or None if it isn't DICOM."""
    start = 132 if head[128:132] == b"DICM" else 4 if head.startswith(b"DICM") else 0
    if not start and head[:2] not in (b"\x02\x00", b"\x08\x00", b"\x00\x08"):
        return None
    walk = _Walk(stream, head)
    try:
        header = walk.file(start)
    except (DamagedHeader, struct.error) as error:
        if start or _is_dicom(walk.tags):
            raise DamagedHeader from error
        return None
    finally:
        budget.elements.spend(walk.count)
        budget.header_bytes.spend(len(walk.data))
    return header if _is_dicom(header.tags) else None


def _is_dicom(tags: Tags) -> bool:
    """By the values, since a file of raw samples can happen to start as these attributes do."""
    return bool(UID.match(tags.get("sop_class", "")) or MODALITY.fullmatch(tags.get("modality", "")))


def inflating(stream: IO[bytes], already_read: bytes = b"") -> IO[bytes]:
    """The rest of a deflated file, inflated only as far as it is read."""
    return cast(IO[bytes], io.BufferedReader(_Inflater(stream, already_read)))


class _Inflater(io.RawIOBase):
    def __init__(self, stream: IO[bytes], pending: bytes) -> None:
        self.stream, self.pending = stream, pending
        self.inflater = zlib.decompressobj(-zlib.MAX_WBITS)

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self.inflater.eof:
            packed = self.pending or self.stream.read(64 * 1024)
            data = self.inflater.decompress(packed, len(buffer))
            self.pending = self.inflater.unconsumed_tail
            if data:
                buffer[: len(data)] = data
                return len(data)
            if not packed and not self.inflater.eof:
                raise EOFError
        return 0


class _Walk:
    def __init__(self, stream: IO[bytes], data: bytes) -> None:
        self.stream, self.data = stream, data
        self.count = 0
        self.order = "<"
        self.tags: Tags = {}
        self.shared: Tags = {}
        self.frames: list[Tags] = []
        self.pixels: tuple[int, int] | None = None

    def file(self, position: int) -> Header:
        if self.data[position : position + 2] == b"\x02\x00":
            position = self.dataset(position, None, self.is_explicit(position), self.tags, 0, meta=True)
        deflated_from = None
        if self.tags.get("syntax") == DEFLATED:
            self.stream = inflating(self.stream, self.data[position:])
            deflated_from, position, self.data = position, 0, b""
        if not self.reach(position + 8):
            raise DamagedHeader
        # The encoding is taken from the bytes: the stated syntax may be missing or wrong.
        if self.data[position] == 0 and self.data[position + 1] != 0:
            self.order = ">"
        self.dataset(position, None, self.is_explicit(position), self.tags, 0)
        pixel_data = PixelData(*self.pixels, self.order, deflated_from) if self.pixels else None
        return Header(self.tags | self.shared, self.frames, pixel_data, self.order, deflated_from)

    def is_explicit(self, position: int) -> bool:
        vr = self.data[position + 4 : position + 6]
        return vr.isalpha() and vr.isupper()

    def reach(self, end: int) -> bool:
        """Read on to `end`, if the file is that long."""
        while len(self.data) < end:
            if len(self.data) >= limits.MAX_HEADER_BYTES:
                raise Refusal(OVERSIZED)
            more = self.stream.read(max(len(self.data), 4096))
            if not more:
                return False
            self.data += more
        return True

    def dataset(
        self,
        position: int,
        end: int | None,
        explicit: bool,
        into: Tags | None,
        depth: int,
        meta: bool = False,
    ) -> int:
        """Walk elements up to `end`, a delimiter or the pixels, keeping known values in `into`."""
        short = struct.Struct(self.order + "HH2sH").unpack_from
        long = struct.Struct(self.order + "I").unpack_from
        data = self.data
        while end is None or position < end:
            if position + 12 > len(data):
                self.reach(position + 12)
                data = self.data
                if position == len(data) and depth == 0:
                    break
            group, element, vr, length = short(data, position)
            tag = group << 16 | element
            if meta and group != 2:
                break
            if explicit and vr in LONG_VRS:
                (length,) = long(data, position + 8)
                position += 4
            elif not explicit or group == 0xFFFE:
                (length,) = long(data, position + 4)
            position += 8
            self.count += 1
            if self.count > limits.MAX_HEADER_ELEMENTS:
                raise Refusal(OVERSIZED)
            if tag == ITEM_END and depth:
                break
            if tag >= PIXEL_DATA and depth == 0:
                if tag == PIXEL_DATA:
                    self.pixels = position, length
                break
            if tag in KEPT and into is not None:
                self.keep(tag, position, length, into)
            elif length == UNDEFINED or tag in ENTERED:
                position = self.sequence(tag, position, length, explicit and vr != b"UN", into, depth + 1)
                continue
            elif tag == 0 and length == 0:  # a stretch of zeros, which would parse as empty elements
                raise DamagedHeader
            position += length
        return position

    def keep(self, tag: int, position: int, length: int, into: Tags) -> None:
        end = position + min(length, MAX_TEXT_BYTES)
        if end > len(self.data) and not self.reach(end):
            raise DamagedHeader
        if tag in PLACES:
            into[PLACES[tag]] = position, length
        elif tag in TEXT:
            if text := self.data[position:end].strip(b" \0").decode("latin-1"):
                into[TEXT[tag]] = text
        else:
            name, code = BINARY[tag]
            if length == struct.calcsize(code):
                (into[name],) = struct.unpack_from(self.order + code, self.data, position)

    def sequence(
        self, tag: int, position: int, length: int, explicit: bool, into: Tags | None, depth: int
    ) -> int:
        if depth > limits.MAX_SEQUENCE_DEPTH:
            raise DamagedHeader
        end = None if length == UNDEFINED else position + length
        while end is None or position < end:
            self.reach(position + 8)
            group, element, length = struct.unpack_from(self.order + "HHI", self.data, position)
            position += 8
            if group << 16 | element == SEQUENCE_END:
                break
            if group << 16 | element != ITEM:
                raise DamagedHeader
            self.count += 1
            if self.count > limits.MAX_HEADER_ELEMENTS or len(self.frames) > limits.MAX_FRAMES:
                raise Refusal(OVERSIZED)
            target = self.target(tag, into, depth)
            if length == UNDEFINED:
                position = self.dataset(position, None, explicit, target, depth)
            else:
                if target is not None:
                    self.dataset(position, position + length, explicit, target, depth)
                position += length
        return position

    def target(self, tag: int, parent: Tags | None, depth: int) -> Tags | None:
        """Where an item's values belong: functional groups are flattened, most other sequences skipped."""
        if tag in LISTS and parent is not None:
            items = parent.setdefault(LISTS[tag], [])
            if len(items) == limits.MAX_CHANNELS:
                return None
            items.append({})
            return cast(Tags, items[-1])
        if depth > 1:
            return parent if tag in FUNCTIONAL_GROUPS else None
        if tag == FRAME_GROUPS:
            self.frames.append({})
            return self.frames[-1]
        return self.shared if tag == SHARED_GROUPS else None
