import io
import shutil
from contextlib import AbstractContextManager
from datetime import timedelta
from typing import IO, Any

from django.db import models, transaction
from django.utils import timezone

from accounts.models import User
from ml.spreadsheets.scoring import write_scored
from ml.spreadsheets.table import Batch, Table
from predictions.files import file_store, scratch
from predictions.models.fields import ExactJSONField
from predictions.models.job import Job
from predictions.spreadsheets.choices import TASKS

FOLDER = "spreadsheets"
KEPT = timedelta(days=7)
PROBLEMS_SHOWN = 20


class Spreadsheet(Job):
    """A clinician's file of patients. It is in nobody's history."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="spreadsheets")
    name = models.CharField(max_length=255)
    task = models.CharField(max_length=10)
    source = models.CharField(max_length=200, blank=True, help_text="Empty once the job has ended.")
    scored = models.CharField(max_length=200, blank=True)
    summary = ExactJSONField(default=dict)

    objects = models.Manager["Spreadsheet"]()

    def __str__(self) -> str:
        return str(self.pk)

    def store(self, content: IO[bytes]) -> str:
        return file_store.save(FOLDER, self.pk, "table", content)

    def compute(self) -> dict[str, Any]:
        task = TASKS[self.task]()
        summary: dict[str, Any] = {"rows": 0, "bad_rows": 0, "problems": []}

        def tally(batch: Batch) -> None:
            summary["rows"] += len(batch)
            summary["bad_rows"] += len(batch.problems)
            summary["problems"] += map(
                batch.problem, sorted(batch.problems)[: PROBLEMS_SHOWN - len(summary["problems"])]
            )
            self.report_progress(summary["rows"] / table.count)

        with scratch.folder(self.pk) as folder, (folder / "scored").open("w+b") as out:
            with file_store.read(self.source) as source, (folder / "table").open("wb") as copy:
                shutil.copyfileobj(source, copy)
            table = Table(folder / "table", task.inputs)
            text = io.TextIOWrapper(out, "utf-8-sig", newline="")  # Excel needs the mark to read UTF-8
            write_scored(table, task, text, tally)
            text.flush()
            return {"scored": self.store(out), "summary": summary | {"other_columns": table.other_columns}}

    def changing(self) -> AbstractContextManager[Any]:
        return transaction.atomic()

    def ended(self) -> None:
        Spreadsheet.objects.filter(pk=self.pk).update(source="")
        file_store.release(self.source)
        file_store.settle(self.pk)

    def discard(self) -> None:
        file_store.settle(self.pk)

    @classmethod
    def tidy(cls) -> None:
        cls.objects.filter(created_at__lt=timezone.now() - KEPT).delete()


file_store.held_by(Spreadsheet, "source", "scored")
