"""Writes a file of people back out as it was saved, with results added."""

import csv
import gc
import io
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from ml.inputs.numbers import NUMBER
from ml.refusal import Refusal
from ml.spreadsheets import headers
from ml.spreadsheets.grid import SavedAs
from ml.spreadsheets.table import Batch, Table

PROBLEM = "problem"
LONE_RETURN = re.compile(r"\r(?!\n)")  # before Python 3.13, `csv` leaves it unquoted, to end the row


@dataclass(frozen=True)
class Task:
    inputs: headers.Inputs
    required: tuple[tuple[str, ...], ...]  # the file needs at least one column from each group
    results: tuple[str, ...]
    # Cells for every row, under each result and PROBLEM. It may add to the batch's problems, and
    # whatever it gives for a row that has any is thrown away.
    score: Callable[[Batch], Mapping[str, list[str]]]
    after_problem: tuple[str, ...] = ()  # further results, which leave the others' places as they are


@dataclass(frozen=True)
class Written:
    rows: int
    unscored: list[str]  # why, for each row that has no result at all


def write_scored(
    table: Table, task: Task, out: Any, after_batch: Callable[[Written], None] | None = None
) -> None:
    present = {column.declared.name for column in table.columns}
    if missing := [" or ".join(group) for group in task.required if present.isdisjoint(group)]:
        raise Refusal(f"The file needs a column for each of: {'; '.join(missing)}.")
    added = [*task.results, PROBLEM, *task.after_problem]
    # Old results give way to new ones, but a user's own `band` never does.
    scored_before = {*task.results, PROBLEM} <= set(table.header)
    kept = [index for index, name in enumerate(table.header) if not (scored_before and name in added)]
    names = [f"your {name}" if name in added else name for name in map(table.header.__getitem__, kept)]
    saved_as, decimal_mark = table.saved_as, None
    out.write(as_csv([[*guarded(names, saved_as), *added]], saved_as))
    for batch, results in _scored(table, task):
        unscored = _note_problems(batch, results, task)
        decimal_mark = decimal_mark or table.decimal_mark  # the first batch settles it for the whole file
        columns = [
            *(guarded(batch.cells[index], saved_as) for index in kept),
            *(_with_mark(results[name], decimal_mark) for name in task.results),
            guarded(results[PROBLEM], saved_as),
            *(_with_mark(results[name], decimal_mark) for name in task.after_problem),
        ]
        out.write(as_csv(zip(*columns, strict=True), saved_as))
        if after_batch:
            after_batch(Written(len(batch), unscored))


def _note_problems(batch: Batch, results: Mapping[str, list[str]], task: Task) -> list[str]:
    """Adds the batch's own remarks to the results, and gives the cause for each row left with none."""
    remarks = results[PROBLEM]
    for place in batch.cautions:
        remarks[place] = f"{batch.problem(place)} {remarks[place]}".rstrip()
    for place in batch.problems:
        for name in (*task.results, *task.after_problem):
            results[name][place] = ""
        remarks[place] = batch.problem(place)
    numbered = batch.problems.keys() | batch.cautions.keys()
    return [
        remarks[place] if place in numbered else f"Row {batch.numbers[place]}: {remarks[place]}"
        for place, cells in enumerate(zip(*map(results.__getitem__, task.results), strict=True))
        if not any(cells)
    ]


def _scored(table: Table, task: Task) -> Iterator[tuple[Batch, Mapping[str, list[str]]]]:
    gc.disable()  # millions of short-lived cells, in no cycle, would be walked again and again
    try:
        with threadpool_limits(1):  # the matrices are too small to gain from threads
            yield from ((batch, task.score(batch)) for batch in table.batches())
    finally:
        gc.enable()


def number_cells(values: np.ndarray, form: str = "") -> list[str]:
    return ["" if value != value else format(value, form) for value in values.tolist()]


def as_csv(rows: Iterable[Sequence[str]], saved_as: SavedAs) -> str:
    text = io.StringIO()
    csv.writer(text, delimiter=saved_as.delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def _with_mark(cells: Sequence[str], decimal_mark: str) -> Sequence[str]:
    if decimal_mark == ".":
        return cells
    return [cell.replace(".", decimal_mark) if NUMBER.fullmatch(cell) else cell for cell in cells]


def guarded(cells: Sequence[str], saved_as: SavedAs) -> Sequence[str]:
    """An apostrophe stops a spreadsheet from running a cell as a formula."""
    if not any(map("".join(cells).__contains__, "=+-@\r")):
        return cells
    # A spreadsheet in another country starts a new cell at each comma, or at each semicolon.
    foreign_delimiters = ",;".replace(saved_as.delimiter, "")
    formula = re.compile(rf"(^|[{foreign_delimiters}])(\s*[=+@-](?=.))", re.DOTALL)

    def guard(cell: str) -> str:
        cell = LONE_RETURN.sub("\n", cell)
        return cell if NUMBER.fullmatch(cell.removesuffix("%")) else formula.sub(r"\1'\2", cell)

    safe = {cell: guard(cell) for cell in set(cells)}
    return [safe[cell] for cell in cells]
