"""Scoring a clinician's file."""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import timedelta
from functools import partial
from typing import IO, Any

from django.utils import timezone

from accounts.export import HeldFile
from accounts.models import User
from ml.spreadsheets.scoring import write_scored
from ml.spreadsheets.table import Batch, Table
from predictions.files import file_store, scratch
from predictions.jobs.registry import JobType
from predictions.models import Spreadsheet
from predictions.spreadsheets.choices import TASKS

KEPT = timedelta(days=7)
PROBLEMS_SHOWN = 20

file_store.held_by(Spreadsheet, "source", "scored")


@dataclass(frozen=True)
class Scored:
    file: str
    summary: dict[str, Any]


class SpreadsheetJob(JobType[Spreadsheet, Scored]):
    model = Spreadsheet

    def compute(self, job: Spreadsheet) -> Scored:
        task = TASKS[job.task]()
        summary: dict[str, Any] = {"rows": 0, "bad_rows": 0, "problems": []}

        def tally(batch: Batch) -> None:
            summary["rows"] += len(batch)
            summary["bad_rows"] += len(batch.problems)
            summary["problems"] += map(
                batch.problem, sorted(batch.problems)[: PROBLEMS_SHOWN - len(summary["problems"])]
            )
            job.report_progress(summary["rows"] / table.count)

        with scratch.folder(job.pk) as folder, (folder / "scored").open("w+b") as out:
            table = Table(file_store.copy_to(folder / "table", job.source), task.inputs)
            text = io.TextIOWrapper(out, "utf-8-sig", newline="")  # Excel needs the mark to read UTF-8
            write_scored(table, task, text, tally)
            text.flush()
            return Scored(save_table(job, out), summary | {"other_columns": table.other_columns})

    def store(self, job: Spreadsheet, product: Scored) -> None:
        Spreadsheet.objects.filter(pk=job.pk).update(scored=product.file, summary=product.summary)

    def ended(self, job: Spreadsheet) -> None:
        Spreadsheet.objects.filter(pk=job.pk).update(source="")
        file_store.release(job.source)

    def tidy(self) -> None:
        Spreadsheet.objects.filter(created_at__lt=timezone.now() - KEPT).delete()


def save_table(sheet: Spreadsheet, content: IO[bytes]) -> str:
    return file_store.save("spreadsheets", sheet.pk, "table", content)


def spreadsheet_files(owner: User) -> Iterator[HeldFile]:
    for sheet in owner.spreadsheets.exclude(scored=""):
        yield HeldFile(f"files/{sheet.pk}.csv", partial(file_store.read, sheet.scored))
