"""Keeping a document, and every change to one."""

import hashlib
from dataclasses import dataclass
from datetime import date
from pathlib import Path
from typing import Any
from uuid import UUID

from django.db.models import Sum
from django.utils import timezone
from django.utils.translation import gettext_noop as _

from accounts.models import User
from ml.refusal import Refusal
from ml.stored import as_json
from ml.wording import Message
from predictions.documents.kind import DOCUMENT
from predictions.documents.result import EARLIEST_DAY, DocumentInputs, LabResults
from predictions.files import file_store, scratch
from predictions.medicines.kind import moment_on
from predictions.models import Document, DocumentPage, Record
from predictions.records.access import changing_record
from predictions.records.adding import new_record
from predictions.records.versions import start_new_version

file_store.held_by(Document, "file")
file_store.held_by(DocumentPage, "file", owner="document")


@dataclass(frozen=True)
class NewDocument:
    """Its files are in the store, and its rows are not saved yet."""

    record: Record
    document: Document
    pages: list[DocumentPage]


def new_document(
    patient: User,
    path: Path,
    *,
    is_pdf: bool,
    record_id: UUID,
    upload_id: UUID,
    why_not_measured: Message | None = None,
) -> NewDocument:
    """For a worker. Raises Refusal."""
    from ml.readers.documents.preparing import prepare  # the web process never loads PDFium

    def store(name: str, source: Path) -> str:
        with source.open("rb") as content:
            return file_store.save("documents", record_id, name, content)

    with path.open("rb") as file:
        checksum = hashlib.file_digest(file, "sha256").hexdigest()
    if patient.records.filter(document__checksum=checksum).exists():
        raise Refusal(_("This file is in the history already."), _("Look for it there."))
    with scratch.folder(upload_id) as folder:
        prepared = prepare(path, folder / "pages", is_pdf=is_pdf)
        document = Document(
            record_id=record_id,
            upload_id=upload_id,
            file=store(f"document.{prepared.extension}", prepared.original),
            checksum=checksum,
            size=prepared.original.stat().st_size + sum(page.path.stat().st_size for page in prepared.pages),
        )
        pages = [
            DocumentPage(
                document_id=record_id,
                number=number,
                file=store("page.jpeg", page.path),
                width=page.width,
                height=page.height,
            )
            for number, page in enumerate(prepared.pages, 1)
        ]
    day = prepared.day if prepared.day and EARLIEST_DAY <= prepared.day <= timezone.localdate() else None
    inputs = DocumentInputs(
        day=day,
        extension=prepared.extension,
        page_count=prepared.page_count,
        offered=prepared.lab_report,
        why_not_measured=why_not_measured,
    )
    record = new_record(patient, DOCUMENT, inputs, occurred_at=moment_on(day))
    record.pk = record_id
    return NewDocument(record, document, pages)


def save_files(documents: list[NewDocument]) -> None:
    """Once their records are saved."""
    Document.objects.bulk_create(each.document for each in documents)
    DocumentPage.objects.bulk_create(page for each in documents for page in each.pages)


def bytes_held(patient: User) -> int:
    return int(
        Document.objects.filter(record__patient=patient).aggregate(size=Sum("size", default=0))["size"]
    )


def describe(record: Record, title: str, day: date | None) -> None:
    with changing_record(record):
        _change(record, title=title, day=day)


def save_results(record: Record, results: LabResults | None) -> None:
    """A document that has no date of its own, or had that of its results, takes theirs."""
    with changing_record(record):
        inputs = DOCUMENT.inputs_of(record)
        before, day = inputs.results, inputs.day
        if results and before and (results.typed, results.tested_on) == (before.typed, before.tested_on):
            return  # so no deadline starts again
        if results and day in (None, before.tested_on if before else inputs.offered.collected):
            day = results.tested_on
        _change(record, results=results, day=day)
        start_new_version(record)


def _change(record: Record, **fields: Any) -> None:
    inputs = DOCUMENT.inputs_of(record).model_copy(update=fields)
    record.inputs = as_json(inputs, DocumentInputs)
    record.occurred_at = moment_on(inputs.day) or record.created_at
    record.save()
