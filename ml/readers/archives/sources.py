"""Finds the files of an upload, in folders and zips, without unpacking them or holding them open."""

import gzip
import os
import re
import stat
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import IO, Any

from ml.readers import limits
from ml.readers.archives.zips import Window, inflate_member, open_member, read_file_at
from ml.refusal import Refusal
from ml.wording import Message, gettext_noop, message, sentences

HEAD_BYTES = 4096
CHUNK_BYTES = 1024**2
MAX_WHOLE_BYTES = 32 * 1024**2
AGAIN = gettext_noop("Copy it again from the hospital's disc or website, and upload the new copy.")
REPACK = gettext_noop("Unpack it on your computer and upload the folder.")
DAMAGED_ZIP = sentences(gettext_noop("The zip is damaged or incomplete."), AGAIN)
DAMAGED_IMAGE = sentences(gettext_noop("An image of the scan is damaged or cut short."), AGAIN)
OTHER_ARCHIVES = {  # ending: (offset, signature)
    "rar": (0, b"Rar!\x1a\x07"),
    "7z": (0, b"7z\xbc\xaf\x27\x1c"),
    "xz": (0, b"\xfd7zXZ\x00"),
    "bz2": (0, b"BZh"),
    "zst": (0, b"\x28\xb5\x2f\xfd"),
    "tar": (257, b"ustar"),
    "iso": (32769, b"CD001"),
}
# Java viewers and office documents are zips too, and can hold thousands of files.
PACKAGE_MARKERS = {"META-INF/MANIFEST.MF", "[Content_Types].xml"}
ESCAPING_PATH = re.compile(r"^[/\\]|^[A-Za-z]:|(^|[/\\])\.\.([/\\]|$)")

Opener = Callable[[], AbstractContextManager[Any]]


@dataclass(frozen=True, slots=True)
class Source:
    """One file, which can be read again from its start."""

    opener: Opener
    damaged: Message = DAMAGED_IMAGE
    whole_opener: Opener | None = None  # a faster way, for one who will read it all
    name: str = ""  # with its folder
    size: int = 0  # 0 for a gzipped file, which doesn't state it

    @contextmanager
    def open(self, *, whole: bool = False) -> Iterator[IO[bytes]]:
        with self.refusing_damage(), ((whole and self.whole_opener) or self.opener)() as stream:
            yield stream

    @contextmanager
    def refusing_damage(self) -> Iterator[None]:
        try:
            yield
        except (zipfile.BadZipFile, gzip.BadGzipFile, zlib.error, EOFError) as error:
            raise Refusal(self.damaged) from error
        except PermissionError as error:
            raise Refusal(
                gettext_noop("A file may not be read."), gettext_noop("Check its permissions and try again.")
            ) from error


def read_to_checksum(stream: IO[bytes]) -> None:
    """Read what trails the pixels, since zip and gzip verify their checksum only at the end."""
    for _ in range(limits.MAX_TRAILING_BYTES // HEAD_BYTES):
        if not stream.read(HEAD_BYTES):
            return
    raise Refusal(gettext_noop("A file unpacks to far more data than its images need."), AGAIN)


class FileWalk:
    """Walks an upload. `skipped` says why something that might have been a scan was passed over."""

    def __init__(self, budget: limits.Budget, spool: IO[bytes]) -> None:
        self.budget = budget
        self.spool = spool  # inner zips, end to end: reading a zip needs random access
        self.skipped: Message | None = None
        self.found = 0
        self.seen = 0

    def files(self, paths: Iterable[Path]) -> Iterator[tuple[Source, IO[bytes], bytes]]:
        """Each file that is not an archive: its source, its open stream and the bytes read so far."""
        loose = []
        for path in self._regular_files(paths):
            size = path.stat().st_size
            self.budget.files.spend(1)
            self.budget.uploaded.spend(size)
            loose.append((path, size))
        self.found = len(loose)
        for path, size in loose:
            window = partial(Window, partial(read_file_at, path), 0, size)
            yield from self._visit(
                Source(partial(path.open, "rb"), name=path.as_posix(), size=size), window, depth=0
            )

    def _regular_files(self, paths: Iterable[Path]) -> Iterator[Path]:
        for path in paths:
            if path.is_file():
                yield path
            elif not path.is_dir():
                raise Refusal(
                    gettext_noop("There is no such file or folder."),
                    gettext_noop("Check the path and try again."),
                )
            for folder, folders, names in os.walk(path):
                folders.sort()
                for file in (Path(folder, name) for name in sorted(names) if not _is_clutter(name)):
                    if self._is_plain(file.lstat().st_mode):
                        yield file

    def _is_plain(self, mode: int) -> bool:
        if stat.S_ISLNK(mode):
            self.skipped = sentences(
                gettext_noop("The upload holds links to files, which we don't follow."),
                gettext_noop("Upload the files themselves."),
            )
        return stat.S_IFMT(mode) in (0, stat.S_IFREG)

    def _visit(
        self, source: Source, window: Callable[[], Window], depth: int
    ) -> Iterator[tuple[Source, IO[bytes], bytes]]:
        self.seen += 1
        with source.open() as stream:
            head = stream.read(HEAD_BYTES)
            is_dicom = head[128:132] == b"DICM"  # its preamble may look like anything
            if is_dicom or not head.startswith((b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08", b"\x1f\x8b")):
                if is_dicom or not self._is_other_archive(head, stream):
                    yield source, stream, head
                return
        if head.startswith(b"PK"):
            if depth == limits.MAX_ZIP_DEPTH:
                raise Refusal(
                    message(
                        gettext_noop("The upload has zips within zips more than %(depth)s deep."), depth=depth
                    ),
                    REPACK,
                )
            yield from self._visit_zip(window(), depth + 1)
            return
        inflated = Source(partial(_gunzip, source), source.damaged)
        with inflated.open() as stream:
            head = stream.read(HEAD_BYTES)
            if not self._is_other_archive(head, stream):
                yield inflated, stream, head

    def _is_other_archive(self, head: bytes, stream: IO[bytes]) -> bool:
        if len(head) == HEAD_BYTES and not any(head[512:]):  # a disc image starts with 32 KB of nothing
            head += stream.read(32 * 1024)
            stream.seek(HEAD_BYTES)
        for ending, (offset, signature) in OTHER_ARCHIVES.items():
            if head.startswith(signature, offset):
                self.skipped = sentences(
                    message(
                        gettext_noop("The upload is packed as a .%(ending)s file, which we can't open."),
                        ending=ending,
                    ),
                    REPACK,
                )
                return True
        return False

    def _visit_zip(self, window: Window, depth: int) -> Iterator[tuple[Source, IO[bytes], bytes]]:
        try:
            archive = zipfile.ZipFile(window)
        except (zipfile.BadZipFile, NotImplementedError, ValueError, OSError) as error:
            raise Refusal(DAMAGED_ZIP) from error
        window.indexed = True
        self.budget.zip_entries.spend(len(archive.infolist()))
        if PACKAGE_MARKERS.intersection(archive.namelist()):
            return
        members = [member for member in archive.infolist() if self._is_wanted(member)]
        self.budget.files.spend(len(members) - 1)  # the zip itself was counted
        self.budget.unpacked.spend(sum(member.file_size for member in members))
        self.found += len(members)
        for member in members:
            is_small = max(member.file_size, member.compress_size) <= MAX_WHOLE_BYTES
            is_deflated = member.compress_type == zipfile.ZIP_DEFLATED
            whole = partial(inflate_member, window, member) if is_small and is_deflated else None
            source = Source(
                partial(open_member, archive, member), DAMAGED_ZIP, whole, member.filename, member.file_size
            )
            yield from self._visit(source, partial(self._spooled, source, member), depth)

    def _is_wanted(self, member: zipfile.ZipInfo) -> bool:
        name = member.filename
        if name.endswith(("/", "\\")) or _is_clutter(name.rpartition("/")[2]):
            return False
        if ESCAPING_PATH.search(name):
            raise Refusal(
                gettext_noop("The zip names a file outside its own folder, which is unsafe."), AGAIN
            )
        if member.flag_bits & 1:
            raise Refusal(gettext_noop("The zip is protected by a password."), REPACK)
        # zipfile bounds the memory of these two methods only.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refusal(gettext_noop("The zip is packed in a way that we can't open."), REPACK)
        return self._is_plain(member.external_attr >> 16)

    def _spooled(self, source: Source, member: zipfile.ZipInfo) -> Window:
        if member.file_size > max(limits.MAX_INNER_ZIP_RATIO * member.compress_size, 16 * CHUNK_BYTES):
            raise Refusal(
                gettext_noop("The zip unpacks to far more data than a scan would."), limits.ONE_EXAM
            )
        self.budget.inner_zips.spend(member.file_size)
        start = self.spool.tell()
        with source.open() as stream:
            while chunk := stream.read(CHUNK_BYTES):
                self.spool.write(chunk)
        self.spool.flush()
        return Window(partial(os.pread, self.spool.fileno()), start, self.spool.tell() - start)


@contextmanager
def _gunzip(source: Source) -> Iterator[gzip.GzipFile]:
    with source.open() as stream, gzip.GzipFile(fileobj=stream, mode="rb") as inflated:
        yield inflated


def _is_clutter(name: str) -> bool:
    return name.startswith("._") or name == ".DS_Store"
