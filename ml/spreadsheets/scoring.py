"""Writes a file of people back out as CSV, with results added."""

import gc
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from threadpoolctl import threadpool_limits

from ml.inputs.numbers import NUMBER
from ml.refusal import Refusal
from ml.spreadsheets import headers
from ml.spreadsheets.table import Batch, Table

PROBLEM = "problem"
# In much of Europe, a spreadsheet starts a new cell at each semicolon.
FORMULA = re.compile(r"(^|;)(\s*[=+@-](?=.))", re.DOTALL)


@dataclass(frozen=True)
class Task:
    inputs: headers.Inputs
    required: tuple[tuple[str, ...], ...]  # the file needs at least one column from each group
    results: tuple[str, ...]
    # Cells for every row, under each result and PROBLEM. It may add to the batch's problems, and
    # whatever it gives for a row that has any is thrown away.
    score: Callable[[Batch], Mapping[str, list[str]]]


def write_scored(
    table: Table, task: Task, out: Any, after_batch: Callable[[Batch], None] | None = None
) -> None:
    present = {column.declared.name for column in table.columns}
    if missing := [" or ".join(group) for group in task.required if present.isdisjoint(group)]:
        raise Refusal(f"The file needs a column for each of: {'; '.join(missing)}.")
    added = [*task.results, PROBLEM]
    # Old results give way to new ones, but a user's own `band` never does.
    scored_before = set(added) <= set(table.header)
    kept = [index for index, name in enumerate(table.header) if not (scored_before and name in added)]
    names = [f"your {name}" if name in added else name for name in map(table.header.__getitem__, kept)]
    out.write(_as_csv([name] for name in (*_as_text(names), *added)))
    for batch, results in _scored(table, task):
        for place in batch.cautions:
            results[PROBLEM][place] = f"{batch.problem(place)} {results[PROBLEM][place]}".rstrip()
        for place in batch.problems:
            for name in task.results:
                results[name][place] = ""
            results[PROBLEM][place] = batch.problem(place)
        out.write(
            _as_csv([*(_as_text(batch.cells[index]) for index in kept), *map(results.__getitem__, added)])
        )
        if after_batch:
            after_batch(batch)


def _scored(table: Table, task: Task) -> Iterator[tuple[Batch, Mapping[str, list[str]]]]:
    gc.disable()  # millions of short-lived cells, in no cycle, would be walked again and again
    try:
        with threadpool_limits(1):  # the matrices are too small to gain from threads
            yield from ((batch, task.score(batch)) for batch in table.batches())
    finally:
        gc.enable()


def number_cells(values: np.ndarray, form: str = "") -> list[str]:
    return ["" if value != value else format(value, form) for value in values.tolist()]


def _as_csv(columns: Iterable[Sequence[str]]) -> str:
    """Several times quicker than `csv.writer`, which looks at each letter of each cell twice."""
    return "\n".join(map(",".join, zip(*map(_quoted, columns), strict=True))) + "\n"


def _quoted(cells: Sequence[str]) -> Sequence[str]:
    def needs_quotes(text: str) -> bool:
        return any(map(text.__contains__, ',"\r\n'))

    if not needs_quotes("".join(cells)):
        return cells
    quoted = {
        cell: '"' + cell.replace('"', '""') + '"' if needs_quotes(cell) else cell for cell in set(cells)
    }
    return [quoted[cell] for cell in cells]


def _as_text(cells: Sequence[str]) -> Sequence[str]:
    """An apostrophe stops a spreadsheet from running a cell as a formula."""
    if not any(map("".join(cells).__contains__, "=+-@")):
        return cells
    guarded = {cell: cell if NUMBER.fullmatch(cell) else FORMULA.sub(r"\1'\2", cell) for cell in set(cells)}
    return [guarded[cell] for cell in cells]
