"""An upload's job: from raw files to a record for each exam and document, and a preview of each import.

An exam is measured while it is at hand.
"""

import logging
import time
from collections import Counter
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from datetime import datetime
from datetime import time as time_of_day
from pathlib import Path
from typing import Any
from uuid import UUID, uuid4

from django.utils import timezone
from django.utils.translation import gettext_noop as _

from accounts.models import lock_accounts
from accounts.time_zones import in_zone_of
from imaging.intake import erasure, parts
from imaging.intake.other_files import OtherFiles
from imaging.intake.repeats import Repeats
from imaging.intake.sorting import exams_among
from imaging.models import Study, Upload
from imaging.reading import studies
from imaging.reading.kind import READING_SHARE, kind_for
from imaging.reading.result import ExamInputs
from ml.readers.exams import Exam
from ml.readers.fingerprints import fingerprint
from ml.readers.intake import Entry
from ml.refusal import Refusal
from ml.wording import Message, message, packed, unpacked
from predictions.check.profile import profile_of
from predictions.files import scratch
from predictions.jobs import lifecycle
from predictions.jobs.registry import JobType
from predictions.models import Record, State
from predictions.records.adding import add_together, new_record
from predictions.records.job import Product

logger = logging.getLogger(__name__)

MIDDAY = time_of_day(12)


@dataclass(frozen=True)
class UsableExam:
    record: Record  # these two are not saved yet
    study: Study
    product: Product | None  # None if measuring failed through our fault, which leaves it to the record's job
    seconds: float


@dataclass
class Contents:
    others: OtherFiles
    repeats: Repeats
    usable: list[UsableExam] = field(default_factory=list)
    refusals: list[Message] = field(default_factory=list)


class UploadJob(JobType[Upload, Contents]):
    model = Upload

    def compute(self, job: Upload) -> Contents:
        contents = Contents(others := OtherFiles(job), repeats := Repeats(job))
        with scratch.folder(job.pk) as folder, in_zone_of(job.patient):
            entries = _read(job, folder, others)
            for index, entry in enumerate(entries):
                if not isinstance(entry.outcome, Refusal) and repeats.note(entry.outcome):
                    continue
                record_id = uuid4() if contents.usable else job.pk
                try:
                    contents.usable.append(_take(job, record_id, entry, index, len(entries)))
                except Refusal as refusal:
                    if entry.pdf:
                        others.unmeasured[entry.pdf] = refusal.message
                    else:
                        contents.refusals.append(refusal.message)
            others.read(gives_first_entry=not contents.usable)
        contents.refusals = _counted([*contents.refusals, *others.refusals])
        if not (contents.usable or repeats.record_ids or others.documents or others.imports):
            raise Refusal(*contents.refusals)
        return contents

    def ending(self, job: Upload) -> AbstractContextManager[Any]:
        return lock_accounts(job.patient_id)

    def store(self, job: Upload, product: Contents) -> None:
        job.refresh_from_db(fields=["sender"])  # whose account may have gone meanwhile
        Upload.objects.filter(pk=job.pk).update(exam_refusals=list(map(packed, product.refusals)))
        new = product.repeats.store(exam.study for exam in product.usable)
        product.usable = [exam for exam in product.usable if exam.study in new]
        for exam in product.usable:
            if exam.product:
                lifecycle.claim_new(exam.record)
        add_together([*(exam.record for exam in product.usable), *product.others.records], job.sender_id)
        product.others.store()
        Study.objects.bulk_create(exam.study for exam in product.usable)
        for exam in product.usable:
            if exam.product and lifecycle.complete(exam.record, exam.product):
                lifecycle.report(exam.record, exam.seconds)

    def ended(self, job: Upload) -> None:
        if job.state != State.FAILED:
            parts.discard(job)

    def has_its_files(self, job: Upload) -> bool:
        return bool(job.size) and super().has_its_files(job)

    def tidy(self) -> None:
        erasure.tidy()


def _read(upload: Upload, folder: Path, others: OtherFiles) -> list[Entry]:
    if not upload.size:
        raise Refusal(_("The uploaded files were removed before they could be read."), _("Add them again."))
    parts.split(parts.stored(upload), upload.file_sizes, folder / "raw")
    files = sorted((folder / "raw").iterdir())
    return exams_among(files, folder, others, lambda done: upload.report_progress(READING_SHARE * done))


def _counted(refusals: list[Message]) -> list[Message]:
    """An export's strips are refused by the dozen, for a few reasons."""
    return [
        message(_("%(count)s exams: %(why)s"), count=count, why=unpacked(why)) if count > 1 else unpacked(why)
        for why, count in Counter(map(packed, refusals)).items()
    ]


def _take(upload: Upload, record_id: UUID, entry: Entry, index: int, count: int) -> UsableExam:
    if isinstance(exam := entry.outcome, Refusal):
        raise exam
    assert entry.copies

    def progress(done: float) -> None:
        upload.report_progress(READING_SHARE + (1 - READING_SHARE) * (index + done) / count)

    is_dicom = all(copy.suffix == ".dcm" for copy in entry.copies.iterdir())
    kind, inputs, started = kind_for(exam), ExamInputs(exams=count, is_dicom=is_dicom), time.perf_counter()
    record = new_record(upload.patient, kind, inputs, occurred_at=_taken_at(exam) or upload.created_at)
    record.pk, record.entered_by_name = record_id, upload.entered_by_name
    try:
        product = kind.measure(record_id, exam, inputs, profile_of(upload.patient), progress)
    except Refusal:
        raise
    except Exception:
        logger.exception("An exam of upload %s was not measured; its own job will try again.", upload.pk)
        product = None
    seconds = time.perf_counter() - started
    study = studies.new_study(record_id, entry.copies)
    study.upload, study.fingerprint = upload, fingerprint(exam)
    return UsableExam(record, study, product, seconds)


def _taken_at(exam: Exam) -> datetime | None:
    if exam.exam_date is None:
        return None
    return min(
        timezone.make_aware(datetime.combine(exam.exam_date, exam.exam_time or MIDDAY)), timezone.now()
    )
