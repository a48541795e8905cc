"""The file: a tar stream under Zstandard, written and read from front to back.

In order, it holds the manifest, `rows/TABLE/N` (a JSON array a line), `files/NAME`, `models/PATH`, and a
SHA-256 of all their names and bytes.
"""

import hashlib
import io
import json
import tarfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field
from typing import IO

import zstandard

from cardioweb.backup import BackupError

FORMAT = 1
MANIFEST, ROWS, FILES, MODELS, CHECKSUM = "cardioweb-backup.json", "rows", "files", "models", "checksum"
BLOCK = 1024**2
ZSTANDARD_START = b"\x28\xb5\x2f\xfd"
FOREIGN = "That is not a CardioWeb backup."
DAMAGED = "That backup is damaged or cut short. Copy it again, or use another."
NEWER = "That backup was made by a newer release of CardioWeb. Upgrade this site first."


@dataclass(frozen=True)
class Manifest:
    taken_at: str
    migrations: list[str]
    columns: dict[str, list[str]]  # of each table
    secret_key: str = field(repr=False)
    format: int = FORMAT


class Writer:
    def __init__(self, tar: tarfile.TarFile) -> None:
        self.tar, self.digest = tar, hashlib.sha256()

    def add(self, name: str, content: IO[bytes]) -> None:
        entry = tarfile.TarInfo(name)
        entry.mode, entry.mtime = 0o600, int(time.time())
        content.seek(0)
        self.digest.update(_fingerprint(name, content))
        entry.size = content.tell()
        content.seek(0)
        self.tar.addfile(entry, content)
        self.tar.members.clear()  # type: ignore[attr-defined]  # or memory would grow with the entries


@contextmanager
def writing(file: IO[bytes], manifest: Manifest) -> Iterator[Writer]:
    with (
        zstandard.ZstdCompressor(level=1).stream_writer(file, closefd=False) as stream,
        tarfile.TarFile(fileobj=stream, mode="w", copybufsize=BLOCK) as tar,
    ):
        writer = Writer(tar)
        writer.add(MANIFEST, io.BytesIO(json.dumps(asdict(manifest), indent=1).encode()))
        yield writer
        writer.add(CHECKSUM, io.BytesIO(writer.digest.hexdigest().encode()))


def checked(file: IO[bytes]) -> Manifest:
    """Reads all of it."""
    if file.read(len(ZSTANDARD_START)) != ZSTANDARD_START:
        raise BackupError(FOREIGN)
    found = _entries(file)
    name, content = next(found, ("", io.BytesIO()))
    if name != MANIFEST:
        raise BackupError(FOREIGN)
    try:
        text = content.read(BLOCK)
        digest, fields = hashlib.sha256(_fingerprint(name, io.BytesIO(text))), json.loads(text)
        if fields["format"] > FORMAT:
            raise BackupError(NEWER)
        for name, content in found:
            if name == CHECKSUM:
                if content.read(BLOCK) == digest.hexdigest().encode() and not next(found, None):
                    return Manifest(**fields)
                break
            digest.update(_fingerprint(name, content))
    except (ValueError, KeyError, TypeError, tarfile.TarError, zstandard.ZstdError) as error:
        raise BackupError(DAMAGED) from error
    raise BackupError(DAMAGED)


def section(file: IO[bytes], wanted: str) -> Iterator[tuple[str, IO[bytes]]]:
    """The entries of one section, by their names within it. Each can be read until the next is asked for."""
    for name, content in _entries(file):
        within, _, rest = name.partition("/")
        if within == wanted:
            yield rest, content
        elif wanted == ROWS and within in (FILES, MODELS):
            return


def _entries(file: IO[bytes]) -> Iterator[tuple[str, IO[bytes]]]:
    file.seek(0)
    stream = zstandard.ZstdDecompressor().stream_reader(file, closefd=False)
    try:
        tar = tarfile.TarFile(fileobj=stream)
        while entry := tar.next():
            tar.members.clear()  # type: ignore[attr-defined]
            content = tar.extractfile(entry) if entry.isreg() else None
            if not content or {"", ".", ".."} & set(entry.name.split("/")) or "\\" in entry.name:
                raise BackupError(f"{FOREIGN} It holds {entry.name!r}, which no backup would.")
            yield entry.name, content
    except (ValueError, tarfile.TarError, zstandard.ZstdError) as error:
        raise BackupError(DAMAGED) from error


def _fingerprint(name: str, content: IO[bytes]) -> bytes:
    digest = hashlib.sha256(name.encode(errors="surrogateescape") + b"\0")
    while block := content.read(BLOCK):
        digest.update(block)
    return digest.digest()
