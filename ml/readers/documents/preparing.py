"""A PDF or photo made ready to keep. That runs in a child process, so a crash or a bomb takes nothing else down."""

import io
import os
import resource
import subprocess
import sys
from datetime import date
from pathlib import Path

from PIL import Image

from ml.readers.documents import pdf, photos
from ml.readers.documents.lab_report import read_lab_report
from ml.readers.documents.lab_values import LabReport
from ml.refusal import Refusal
from ml.stored import Stored
from ml.wording import Message, sentences
from ml.wording import gettext_noop as _

MOST_PAGES_DRAWN = 50
MAX_MEMORY_BYTES = 2 * 1024**3
MAX_SECONDS = 90
PAGE_QUALITY = 85
TOO_HARD = sentences(
    _("We could not draw this document."),
    _("Print it to a new PDF, or take a screenshot of it, and add that."),
)
CHILD = [sys.executable, "-P", "-m", "ml.readers.documents.preparing"]


class DrawnPage(Stored):
    path: Path  # of a JPEG
    width: int
    height: int


class Prepared(Stored):
    original: Path  # a PDF as it came; a photo without its metadata
    extension: str
    page_count: int
    pages: tuple[DrawnPage, ...]  # the first of them
    day: date | None = None  # on which the photo or the blood was taken
    lab_report: LabReport = LabReport()


def prepare(path: Path, folder: Path, *, is_pdf: bool) -> Prepared:
    """Writes its files into `folder`, which it makes. Raises Refusal."""
    folder.mkdir(parents=True)
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[3]), "OPENBLAS_NUM_THREADS": "1"}
    command = [*CHILD, "pdf" if is_pdf else "photo", str(path), str(folder)]
    try:
        child = subprocess.run(command, capture_output=True, env=environment, timeout=MAX_SECONDS)
    except subprocess.TimeoutExpired as error:
        raise Refusal(TOO_HARD) from error
    if child.returncode == os.EX_DATAERR or child.returncode < 0:  # or killed by a signal
        raise Refusal(Message.model_validate_json(child.stdout) if child.stdout else TOO_HARD)
    if child.returncode:  # our fault, such as a broken install or a full disk
        raise RuntimeError(f"Preparing a document exited with {child.returncode}: {child.stderr[-500:]!r}")
    return Prepared.model_validate_json(child.stdout)


def _of_pdf(path: Path, folder: Path) -> Prepared:
    count, report = pdf.count_pages(path), read_lab_report(path)
    pages = (
        _as_page(pdf.render_page(path, index), folder / str(index))
        for index in range(count)[:MOST_PAGES_DRAWN]
    )
    return Prepared(
        original=path,
        extension="pdf",
        page_count=count,
        pages=tuple(pages),
        day=report.collected,
        lab_report=report,
    )


def _of_photo(path: Path, folder: Path) -> Prepared:
    photo, cleaned = photos.clean_photo(path), folder / "cleaned"
    cleaned.write_bytes(photo.content)
    with Image.open(io.BytesIO(photo.content)) as picture:
        page = _as_page(picture, folder / "0")
    return Prepared(
        original=cleaned,
        extension=photo.media_type.removeprefix("image/"),
        page_count=1,
        pages=(page,),
        day=photo.taken.at.date() if photo.taken else None,
    )


def _as_page(picture: Image.Image, path: Path) -> DrawnPage:
    picture.thumbnail((pdf.LONGEST_SIDE, pdf.LONGEST_SIDE))
    picture.save(path, "JPEG", quality=PAGE_QUALITY)
    return DrawnPage(path=path, width=picture.width, height=picture.height)


def _main(kind: str, path: str, folder: str) -> int:
    resource.setrlimit(resource.RLIMIT_AS, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    resource.setrlimit(resource.RLIMIT_CPU, (MAX_SECONDS, MAX_SECONDS))  # it ends even if its worker has died
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a dump would hold the document
    try:
        prepared = (_of_pdf if kind == "pdf" else _of_photo)(Path(path), Path(folder))
    except (Refusal, MemoryError) as error:
        why = error.message if isinstance(error, Refusal) else TOO_HARD
        sys.stdout.buffer.write(why.model_dump_json().encode())
        return os.EX_DATAERR
    sys.stdout.buffer.write(prepared.model_dump_json().encode())
    return os.EX_OK


if __name__ == "__main__":
    sys.exit(_main(*sys.argv[1:]))
