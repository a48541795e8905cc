"""A file of people, read in batches of columns."""

import itertools
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from ml.inputs.fields import plain
from ml.refusal import Refusal
from ml.spreadsheets import headers, sheets
from ml.spreadsheets.cells import Reader, Remarks, add_remarks
from ml.wording import excerpt

MAX_ROWS = 2_000_000
BATCH = 10_000


@dataclass(frozen=True)
class Batch:
    cells: list[tuple[str, ...]]  # as written, a tuple for each column of the header
    numbers: list[int]  # of the rows, as a spreadsheet shows them
    written: dict[str, tuple[str, ...]]  # the same, by input
    columns: dict[str, np.ndarray]  # by input: standard units or positions, and NaN for unknown or unreadable
    problems: Remarks  # on rows that must not be scored
    cautions: Remarks  # on rows that can be

    def __len__(self) -> int:
        return len(self.numbers)

    def problem(self, place: int) -> str:
        return f"Row {self.numbers[place]}: {' '.join(self.problems.get(place, []) + self.cautions.get(place, []))}"


class Table:
    def __init__(self, path: Path, inputs: headers.Inputs) -> None:
        """Raises Refusal or OSError here, before any row is handed out, if the file cannot be read."""
        found = sheets.find(path, lambda cells: len(headers.recognise(cells, inputs)))
        if not found:
            names = ", ".join(list(inputs)[:2])
            raise Refusal(
                f"No header row was found. It must be a CSV or XLSX file that names its columns, such as {names}."
            )
        if sum(sheet.names >= sheets.NAMES_OF_A_SURE_HEADER for sheet in found) > 1:
            raise Refusal(
                "More than one sheet holds people. Put them all on one, or save each as its own file."
            )
        self._sheet = found[0]
        self.header, self.saved_as = self._sheet.header, self._sheet.grid.saved_as
        self.columns = headers.recognise(self.header, inputs)
        headers.check(self.columns)
        self._decimal_marks = {"." if self.saved_as.delimiter == "," else None}
        self._readers = [Reader(column, self._decimal_marks) for column in self.columns]
        self.count = sum(1 for _ in itertools.islice(self._sheet.body(), MAX_ROWS + 1))
        if self.count > MAX_ROWS:
            raise Refusal(f"The file has over {MAX_ROWS:,} rows. Split it into smaller files.")

    @property
    def other_columns(self) -> list[str]:
        used = {column.index for column in self.columns}
        return [
            excerpt(name)
            for index, name in enumerate(self.header)
            if index not in used and plain(name) not in ("", "id")
        ]

    @property
    def decimal_mark(self) -> str:
        """As the cells read so far show it. Where they do not, semicolons go with decimal commas."""
        shown = [mark for mark in self._decimal_marks if mark]
        return shown[0] if len(shown) == 1 else "," if self.saved_as.delimiter == ";" else "."

    def batches(self) -> Iterator[Batch]:
        body = self._sheet.body()
        while numbered := list(itertools.islice(body, BATCH)):
            yield self._batch([row for _, row in numbered], [number for number, _ in numbered])

    def _batch(self, rows: list[list[str]], numbers: list[int]) -> Batch:
        problems, cautions = self._fit_to_header(rows)
        cells = list(zip(*rows, strict=True))
        written = {column.declared.name: cells[column.index] for column in self.columns}
        columns = {each.column.declared.name: each.read(cells[each.column.index]) for each in self._readers}
        point_is_decimal = self._decimal_marks - {None} == {"."}
        for reader in self._readers:
            own = cells[reader.column.index]
            add_remarks(
                problems, own, reader.faults if point_is_decimal else reader.faults | reader.maybe_thousands
            )
            add_remarks(cautions, own, reader.errors)
        return Batch(cells, numbers, written, columns, problems, cautions)

    def _fit_to_header(self, rows: list[list[str]]) -> tuple[Remarks, Remarks]:
        """Pads or cuts each row in place, and gives the problems and cautions that follow."""
        width = len(self.header)
        too_long: Remarks = {}
        too_short: Remarks = {}
        for place, row in enumerate(rows):
            if len(row) == width:
                continue
            if extra := [cell for cell in row[width:] if cell.strip()]:
                too_long[place] = [
                    f"The row has more cells than the header, so they may be out of place: {', '.join(extra)}."
                ]
            elif absent := [name.strip() for name in self.header[len(row) :] if name.strip()]:
                too_short[place] = [
                    f"The row has fewer cells than the header, so these were read as empty: {', '.join(absent)}. "
                    "Check that no cell before them was lost."
                ]
            row[width:] = [""] * (width - len(row))
        return too_long, too_short
