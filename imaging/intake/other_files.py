"""The files of an upload that are no scan: documents to keep, and histories to import."""

import time
from dataclasses import dataclass, field
from pathlib import Path
from uuid import UUID, uuid4

from django.utils.translation import gettext_noop as _

from imaging.models import Upload
from ml.readers.health_records.formats import Format
from ml.refusal import Refusal
from ml.wording import Message, message
from predictions.documents.saving import NewDocument, new_document, save_files
from predictions.exchange.imports.preview import new_import
from predictions.models import Import, Record
from predictions.models.job import TIME_LIMIT

MOST_FILES = 50
START_NONE_AFTER = TIME_LIMIT / 2


@dataclass
class OtherFiles:
    """Their rows are not saved yet."""

    upload: Upload
    formats: dict[Path, Format] = field(default_factory=dict)
    unmeasured: dict[Path, Message] = field(default_factory=dict)  # PDFs of ECGs, and why each gave no result
    documents: list[NewDocument] = field(default_factory=list)
    imports: list[Import] = field(default_factory=list)
    refusals: list[Message] = field(default_factory=list)

    def read(self, *, gives_first_entry: bool) -> None:
        """The upload's first entry takes its id."""
        if len(self.formats) > MOST_FILES:
            raise Refusal(
                message(_("That is more than %(most)s documents and exports."), most=MOST_FILES),
                _("Add them a few at a time."),
            )
        formats, unmeasured = dict(self.formats), list(self.unmeasured)
        room = MOST_FILES - len(formats)
        formats |= dict.fromkeys(unmeasured[:room], Format.PDF)
        self.refusals += (self.unmeasured[path] for path in unmeasured[room:])
        deadline = time.monotonic() + START_NONE_AFTER.total_seconds()
        for done, (path, found) in enumerate(formats.items()):
            is_first = gives_first_entry and not (self.documents or self.imports)
            try:
                if time.monotonic() > deadline:
                    raise Refusal(_("The files before it took too long to read. Add it by itself."))
                self._take(path, found, self.upload.pk if is_first else uuid4(), done, len(formats))
            except Refusal as refusal:
                self.refuse(path, refusal.message)

    def refuse(self, path: Path, why: Message) -> None:
        """Their names never reach the site, so files are known by their order. One from a zip has none."""
        count = len(self.upload.file_sizes)
        if count > 1 and path.name.isdigit():
            text = _("File %(number)s of %(count)s: %(why)s")
            why = message(text, number=int(path.name) + 1, count=count, why=why)
        self.refusals.append(why)

    @property
    def records(self) -> list[Record]:
        return [each.record for each in self.documents]

    def store(self) -> None:
        """Once `records` are saved."""
        save_files(self.documents)
        for each in self.imports:
            each.sender_id = self.upload.sender_id
            each.save(force_insert=True)

    def _take(self, path: Path, found: Format, entry_id: UUID, done: int, count: int) -> None:
        upload = self.upload
        upload.report_progress(done / count)
        if found.is_document:
            kept = new_document(
                upload.patient,
                path,
                is_pdf=found is Format.PDF,
                record_id=entry_id,
                upload_id=upload.pk,
                why_not_measured=self.unmeasured.get(path),
            )
            kept.record.entered_by_name = upload.entered_by_name
            if all(kept.document.checksum != other.document.checksum for other in self.documents):
                self.documents.append(kept)
            return
        waiting = new_import(
            upload.patient, path, found, lambda share: upload.report_progress((done + share) / count)
        )
        waiting.pk, waiting.upload_id, waiting.entered_by_name = entry_id, upload.pk, upload.entered_by_name
        self.imports.append(waiting)
