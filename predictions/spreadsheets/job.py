"""Scoring a clinician's file."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import IO

from django.utils import timezone

from accounts.export import HeldFile
from accounts.models import User
from predictions.files import file_store, scratch
from predictions.jobs.registry import JobType
from predictions.models import Spreadsheet, State
from predictions.spreadsheets.choices import TASKS
from predictions.spreadsheets.summary import Summary, score_file

KEPT = timedelta(days=7)

file_store.held_by(Spreadsheet, "source", "scored")


@dataclass(frozen=True)
class Scored:
    file: str
    summary: Summary


class SpreadsheetJob(JobType[Spreadsheet, Scored]):
    model = Spreadsheet

    def compute(self, job: Spreadsheet) -> Scored:
        with scratch.folder(job.pk) as folder, (folder / "scored").open("w+b") as out:
            source = file_store.copy_to(folder / "table", job.source)
            summary = score_file(source, TASKS[job.task](), out, job.report_progress)
            return Scored(save_table(job, out), summary)

    def store(self, job: Spreadsheet, product: Scored) -> None:
        Spreadsheet.objects.filter(pk=job.pk).update(
            scored=product.file, summary=product.summary.model_dump()
        )

    def ended(self, job: Spreadsheet) -> None:
        if job.state != State.FAILED:  # an admin's retry needs it
            Spreadsheet.objects.filter(pk=job.pk).update(source="")
            file_store.release(job.source)

    def has_its_files(self, job: Spreadsheet) -> bool:
        return bool(job.source) and super().has_its_files(job)

    def tidy(self) -> None:
        Spreadsheet.objects.filter(created_at__lt=timezone.now() - KEPT).delete()


def save_table(sheet: Spreadsheet, content: IO[bytes]) -> str:
    return file_store.save("spreadsheets", sheet.pk, "table", content)


def spreadsheet_files(owner: User) -> Iterator[HeldFile]:
    for sheet in owner.spreadsheets.exclude(scored=""):
        yield HeldFile(f"files/{sheet.pk}.csv", partial(file_store.read, sheet.scored))
