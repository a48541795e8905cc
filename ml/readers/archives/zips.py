"""Access to zips and their members where they lie."""

import io
import os
import struct
import zipfile
from collections.abc import Callable
from pathlib import Path
from typing import IO

from ml.readers import limits
from ml.refusal import Refusal

ReadAt = Callable[[int, int], bytes]  # (size, offset), as os.pread takes them


class Window(io.RawIOBase):
    """A stretch of a file, for zipfile to read. It holds no descriptor, so there may be thousands."""

    def __init__(self, read_at: ReadAt, start: int, size: int) -> None:
        self.read_at, self.start, self.size, self.position = read_at, start, size, 0
        self.indexed = False

    def seekable(self) -> bool:
        return True

    def tell(self) -> int:
        return self.position

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        position = offset + (0, self.position, self.size)[whence]
        if position < 0:
            raise OSError("seek before the start")
        self.position = position
        return position

    def read(self, size: int = -1) -> bytes:
        left = max(0, self.size - self.position)
        size = left if size < 0 else min(size, left)
        if size == 0:
            return b""
        # zipfile reads the whole index at once and makes an object of each entry, before we can count them.
        if size > limits.MAX_ZIP_INDEX_BYTES and not self.indexed:
            raise Refusal(limits.TOO_MANY_FILES, limits.ONE_EXAM)
        data = self.read_at(size, self.start + self.position)
        self.position += len(data)
        return data


def read_file_at(path: Path, size: int, offset: int) -> bytes:
    with path.open("rb", buffering=0) as file:
        return os.pread(file.fileno(), size, offset)


def open_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
    try:
        return archive.open(member)
    except (NotImplementedError, ValueError, OSError) as error:  # flags, names or offsets that make no sense
        raise zipfile.BadZipFile from error


def inflate_member(window: Window, member: zipfile.ZipInfo) -> IO[bytes]:
    """Inflating is most of intake's time, and libdeflate takes less than half as long as zipfile's zlib."""
    import imagecodecs  # the web process never loads it

    start = window.start + member.header_offset
    name_and_extra = sum(struct.unpack("<26xHH", window.read_at(30, start)))
    packed = window.read_at(member.compress_size, start + 30 + name_and_extra)
    try:
        data = imagecodecs.deflate_decode(packed, raw=True, out=member.file_size)
    except imagecodecs.DeflateError as error:
        raise zipfile.BadZipFile from error
    if imagecodecs.deflate_crc32(data) != member.CRC:
        raise zipfile.BadZipFile
    return io.BytesIO(data)
