"""An upload's raw files, as the parts in which they travel and wait."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from django.core.files import File

from imaging.models import PART_BYTES, Part, Upload
from predictions.files import file_store

file_store.held_by(Part, "file", owner="upload")


def cut(files: Iterable[File]) -> Iterator[bytes]:
    """The files end to end, cut as the upload page's script cuts them."""
    pending = bytearray()
    for file in files:
        for chunk in file.chunks():
            pending += chunk
            while len(pending) >= PART_BYTES:
                yield bytes(pending[:PART_BYTES])
                del pending[:PART_BYTES]
    if pending:
        yield bytes(pending)


def stored(upload: Upload) -> Iterator[bytes]:
    for part in upload.parts.order_by("index"):
        with file_store.read(part.file) as file:
            yield file.read()


def split(parts: Iterator[bytes], sizes: list[int], folder: Path) -> None:
    """Cut the parts back into the files that were sent, named by their order."""
    folder.mkdir()
    pending = memoryview(b"")
    for index, left in enumerate(sizes):
        with (folder / f"{index:05}").open("wb") as file:
            while left:
                pending = pending or memoryview(next(parts))
                written = file.write(pending[:left])
                pending, left = pending[written:], left - written


def discard(upload: Upload) -> None:
    """Call it in a transaction. They no longer count towards the patient's quota."""
    Upload.objects.filter(pk=upload.pk).update(size=0, file_sizes=[])
    upload.parts.all().delete()
