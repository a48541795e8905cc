"""A worker's first step: from a raw upload to a stored, de-identified study and a record for each exam."""

import shutil
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import date, datetime, time
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryFile
from typing import Any
from uuid import UUID, uuid4

from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import lock_accounts
from imaging import storage
from imaging.intake.unsorted import KIND_NAMES, Unsorted
from imaging.models import Study, Upload
from ml.readers.exams import Exam
from ml.readers.intake import read_upload
from ml.refusal import Refusal
from predictions.files import file_store, scratch
from predictions.jobs import lifecycle
from predictions.models import Record, State

MAX_EXAMS = 30

Progress = Callable[[float], None]

_held: dict[UUID, Exam] = {}


class Overtaken(Exception):
    """The record was deleted, or another attempt took it over, while this one ran."""


@contextmanager
def holding(record: Record, progress: Progress) -> Iterator[Exam]:
    """Keeps the exam at hand, so that the kind which it turns out to be need not read it again."""
    _held[record.pk] = exam_of(record, progress)
    try:
        yield _held[record.pk]
    finally:
        _held.pop(record.pk, None)


def exam_of(record: Record, progress: Progress) -> Any:
    """The exam of the record's kind: from the raw upload the first time, and from its copy after that."""
    if record.pk in _held:
        return _held[record.pk]
    with scratch.folder(record.pk) as folder:
        # In this order, because one transaction swaps the upload for the study.
        if upload := Upload.objects.filter(record=record).first():
            return _take_in(record, upload, folder, progress)
        if study := Study.objects.filter(record=record).first():
            return _reopen(study, folder, progress)
    expired = _("The uploaded files were removed before they could be read. Upload the scan again.")
    raise Refusal(record.message or expired)  # an attempt that was killed may have left its refusal


def attach(record: Record, *, viewer: bytes, masks: bytes = b"") -> None:
    """Only the attempt that holds the job may, so that the images belong to the result that is saved."""
    files = {"viewer": file_store.save(storage.STUDIES, record.pk, "viewer.json", BytesIO(viewer))}
    if masks:
        files["masks"] = file_store.save(storage.STUDIES, record.pk, "masks.npz", BytesIO(masks))
    study = Study.objects.filter(
        record=record, record__state=State.RUNNING, record__started_at=record.started_at
    )
    series = study.values_list("series", flat=True).first()
    if not (series and study.update(**files, size=file_store.size(series) + len(masks) + len(viewer))):
        file_store.release(*files.values())


def _reopen(study: Study, folder: Path, progress: Progress) -> Exam:
    with file_store.read(study.series) as stored, (folder / "series").open("wb") as copy:
        shutil.copyfileobj(stored, copy)
    (exam,) = read_upload([folder / "series"], progress=progress)
    if isinstance(exam, Refusal):
        raise exam
    return exam


def _take_in(record: Record, upload: Upload, folder: Path, progress: Progress) -> Exam:
    split(_parts(upload), upload.file_sizes, folder / "raw")
    exams = read_upload([folder / "raw"], progress=progress, copies=folder / "copies")
    if len(exams) > MAX_EXAMS:
        raise Refusal(
            _("The upload holds more than %(most)s exams. Upload only the heart scan.") % {"most": MAX_EXAMS}
        )
    # The entry that the user is watching takes an exam that can be read, if there is one.
    own = next((index for index, exam in enumerate(exams) if not isinstance(exam, Refusal)), 0)
    ids = [record.pk if index == own else uuid4() for index in range(len(exams))]
    studies = [
        _stored(ids[index], folder / "copies" / str(index))
        for index, exam in enumerate(exams)
        if not isinstance(exam, Refusal)
    ]
    try:
        with lock_accounts(record.patient_id):
            _swap(record, upload, dict(zip(ids, exams, strict=True)), studies)
    except Overtaken:
        file_store.release(*(study.series for study in studies))
        raise
    if isinstance(exam := exams[own], Refusal):
        raise exam
    record.kind = KIND_NAMES[type(exam)]
    return exam


def _swap(record: Record, upload: Upload, exams: dict[UUID, Exam | Refusal], studies: list[Study]) -> None:
    """The raw upload goes in the transaction that keeps its exams, so only one attempt can do it."""
    if not Upload.objects.filter(pk=upload.pk).delete()[0]:
        raise Overtaken
    for record_id, exam in exams.items():
        fields: dict[str, Any] = {
            "inputs": {"exams": len(exams)},
            "kind": KIND_NAMES.get(type(exam), Unsorted.name),
        }
        if isinstance(exam, Refusal):
            fields |= {"message": str(exam)}
        elif exam.exam_date:
            fields |= {"occurred_at": _midday(exam.exam_date)}
        if record_id == record.pk:
            Record.objects.filter(pk=record_id).update(**fields)
            continue
        if isinstance(exam, Refusal):
            fields |= {"state": State.REFUSED, "finished_at": timezone.now()}
        inherited = {name: getattr(record, name) for name in ("patient_id", "entered_by_name", "queue")}
        lifecycle.enqueue(Record.objects.create(id=record_id, **inherited, **fields))
    Study.objects.bulk_create(studies)


def _midday(day: date) -> datetime:
    return min(timezone.make_aware(datetime.combine(day, time(12))), timezone.now())


def _parts(upload: Upload) -> Iterator[bytes]:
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


def _stored(record_id: UUID, copies: Path) -> Study:
    with TemporaryFile(dir=copies.parent) as file:
        with zipfile.ZipFile(file, "w") as archive:
            for copy in sorted(copies.iterdir()):
                archive.write(copy, copy.name)
        size = file.tell()
        series = file_store.save(storage.STUDIES, record_id, "series.zip", file)
    return Study(record_id=record_id, series=series, size=size)
