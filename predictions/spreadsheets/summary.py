"""Scores a file, and sums it up for its page."""

import io
from collections.abc import Callable
from pathlib import Path
from typing import IO

from pydantic import BaseModel

from ml.spreadsheets.scoring import Task, Written, write_scored
from ml.spreadsheets.table import Table

PROBLEMS_SHOWN = 20


class Summary(BaseModel):
    rows: int = 0
    bad_rows: int = 0  # those with no result at all
    problems: list[str] = []  # of the first few of them
    other_columns: list[str] = []
    assumed_code_page: str = ""


def score_file(path: Path, task: Task, out: IO[bytes], report_progress: Callable[[float], None]) -> Summary:
    table = Table(path, task.inputs)
    summary = Summary(other_columns=table.other_columns, assumed_code_page=table.saved_as.assumed_code_page)

    def tally(written: Written) -> None:
        summary.rows += written.rows
        summary.bad_rows += len(written.unscored)
        summary.problems += written.unscored[: PROBLEMS_SHOWN - len(summary.problems)]
        report_progress(summary.rows / table.count)

    # Excel needs a byte-order mark to read Unicode, and splits at tabs only in UTF-16.
    text = io.TextIOWrapper(out, "utf-16" if table.saved_as.delimiter == "\t" else "utf-8-sig", newline="")
    write_scored(table, task, text, tally)
    text.detach()  # flushes, and leaves `out` open
    return summary
