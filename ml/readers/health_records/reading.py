"""The one way in: from a file to the history that it holds."""

import zipfile
from collections.abc import Callable, Iterator
from datetime import UTC, datetime
from functools import partial
from pathlib import Path
from typing import IO

from ml.readers.archives.zips import open_member
from ml.readers.dates import DateOrder, DateQuestion
from ml.readers.health_records import apple, ccda, cuff, fhir, formats, limits
from ml.readers.health_records.collector import Collector
from ml.readers.health_records.formats import Format
from ml.readers.health_records.history import History
from ml.refusal import Refusal
from ml.wording import gettext_noop, sentences

CHUNK_BYTES = 2**20
MAX_BYTES = {
    Format.CUFF: limits.MAX_CUFF_BYTES,
    Format.APPLE_HEALTH: limits.MAX_APPLE_BYTES,
    Format.FHIR: limits.MAX_FHIR_BYTES,
    Format.CCDA: limits.MAX_CCDA_BYTES,
}
NO_HISTORY = sentences(
    gettext_noop(
        "This is not a spreadsheet from a cuff app, an Apple Health export or a record from a patient portal."
    ),
    gettext_noop("Export one of those, and upload the file as you get it."),
)

Progress = Callable[[float], None]  # the share that is done, from 0 to 1
Opener = Callable[[], IO[bytes]]


def read_history(
    path: Path,
    *,
    date_order: DateOrder | None = None,
    progress: Progress = lambda share: None,
    now: datetime | None = None,
) -> History | DateQuestion:
    """Raises Refusal. After a question, call again with its answer as `date_order`. `now` must be aware."""
    kind = formats.identify(path)
    if kind is None or kind.is_document:
        raise Refusal(NO_HISTORY)
    found = Collector(now or datetime.now(UTC))
    if kind is not Format.CUFF and formats.is_zip(path):
        with formats.open_zip(path) as archive:
            _read_xml(kind, _members(archive, kind), found, progress)
    else:
        size = path.stat().st_size
        limits.check_size(size, MAX_BYTES[kind])
        if kind is Format.CUFF:
            if question := cuff.read(path, found, date_order):
                return question
        elif kind is Format.FHIR:
            with path.open("rb") as stream:
                fhir.read(stream, found)
        else:
            _read_xml(kind, [(lambda: path.open("rb"), size)], found, progress)
    history = found.finish()
    progress(1)
    return history


def _members(archive: zipfile.ZipFile, kind: Format) -> list[tuple[Opener, int]]:
    """zipfile reads no further than a member's stated size, so that is the one to check."""
    members = formats.records_in(archive)[kind]
    if kind is Format.APPLE_HEALTH and len(members) > 1:
        raise Refusal(
            gettext_noop("The zip holds more than one Apple Health export."),
            gettext_noop("Upload one at a time."),
        )
    for member in members:
        limits.check_size(member.file_size, MAX_BYTES[kind])
        if member.file_size > limits.MAX_PACKING_RATIO * member.compress_size:
            raise Refusal(
                gettext_noop("The zip unpacks to far more than a health record does."),
                gettext_noop("Export it again."),
            )
    if kind is Format.CCDA:
        limits.check_size(sum(member.file_size for member in members), limits.MAX_CCDA_ZIP_BYTES)
    return [(partial(open_member, archive, member), member.file_size) for member in members]


def _read_xml(kind: Format, files: list[tuple[Opener, int]], found: Collector, progress: Progress) -> None:
    done, total = 0, sum(size for _, size in files)

    def chunks(opener: Opener) -> Iterator[bytes]:
        nonlocal done
        with opener() as stream:
            while chunk := stream.read(CHUNK_BYTES):
                progress(done / total)
                done += len(chunk)
                yield chunk

    documents = (chunks(opener) for opener, _ in files)
    if kind is Format.APPLE_HEALTH:
        apple.read(next(documents), found)
    else:
        ccda.read(documents, found)
