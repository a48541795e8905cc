"""The streams that pydicom reads an upload through. It sets no limits of its own, so these do."""

import io
import zlib
from typing import IO, Any, cast

from ml.readers import limits
from ml.refusal import Refusal
from ml.wording import gettext_noop as _
from ml.wording import sentences

TAG_AND_LENGTH_BYTES = 8  # pydicom starts on each element and each item with a read of this size
OVERSIZED = sentences(_("A file holds far more details than any scan does."), limits.ONE_EXAM)


class Meter:
    """What reading one header has cost."""

    def __init__(self) -> None:
        self.elements = 0
        self.items = 0
        self.bytes = 0


class HeaderStream(io.BytesIO):
    """Holds what was read of a file, since a zip can't step back cheaply, and stops at the limits."""

    def __init__(self, head: bytes, rest: IO[bytes], meter: Meter) -> None:
        super().__init__(head)
        self.rest, self.meter, self.size = rest, meter, len(head)
        self.is_cut_short = False  # pydicom takes the end of a file for the end of an element

    def read(self, size: int | None = -1, /) -> bytes:
        if size == TAG_AND_LENGTH_BYTES:
            self.meter.elements += 1
            if self.meter.elements > limits.MAX_HEADER_ELEMENTS:
                raise Refusal(OVERSIZED)
        data = super().read(size)
        if size and len(data) < size:
            data += self._read_on(size - len(data))
            self.is_cut_short |= len(data) < size and (bool(data) or size != TAG_AND_LENGTH_BYTES)
        return data

    def seek(self, offset: int, whence: int = io.SEEK_SET, /) -> int:
        """pydicom steps back once for each item of a sequence, and spends a kilobyte on even an empty one."""
        self.meter.items += 1
        if self.meter.items > limits.MAX_HEADER_ITEMS:
            raise Refusal(OVERSIZED)
        return super().seek(offset, whence)

    def _read_on(self, size: int) -> bytes:
        start = self.tell()
        super().seek(self.size)
        while self.size < start + size:
            if self.size >= limits.MAX_HEADER_BYTES:
                raise Refusal(OVERSIZED)
            try:
                more = self.rest.read(max(self.size, 4096))
            except EOFError as error:  # which pydicom would pass over with a warning
                raise zlib.error("the compressed data is cut short") from error
            if not more:
                break
            self.size += self.write(more)
            self.meter.bytes += len(more)
        super().seek(start)
        return super().read(size)

    def inflated(self) -> "HeaderStream":
        """The deflated data that starts here. `dcmread` would inflate all of it, however much that is."""
        return HeaderStream(b"", inflating(self.rest, super().read()), self.meter)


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
