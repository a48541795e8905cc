"""From the cells of one column to numbers, and what is wrong with any of them."""

import math
import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from ml.inputs import numbers
from ml.inputs.fields import Choice, Invalid, may_mean_thousands
from ml.spreadsheets.headers import Column
from ml.wording import excerpt

MOST_REMEMBERED = 20_000
DASHES = ("-", "--", "–", "—")
UNKNOWN = {"", *DASHES, ".", "?", "na", "n/a", "n.a.", "nan", "null", "unknown", "don't know", "\\n"}
SPREADSHEET_ERROR = re.compile(r"#(N/A|[A-Z/_0]+[!?]|GETTING_DATA)", re.IGNORECASE)  # such as #DIV/0!

Remarks = dict[int, list[str]]  # by row


class Reader(dict[str, float]):
    """Reads a column, and remembers each distinct text: most come up again and again."""

    def __init__(self, column: Column, decimal_marks: set[str | None]) -> None:
        """It adds to `decimal_marks` those that its cells prove."""
        self.column = column
        self.decimal_marks = decimal_marks
        # Each from a cell's text to a remark on it.
        self.faults: dict[str, str] = {}
        self.errors: dict[str, str] = {}
        self.maybe_thousands: dict[str, str] = {}

    def read(self, cells: Sequence[str]) -> np.ndarray:
        """NaN for unknown and for unreadable."""
        if len(self) > MOST_REMEMBERED:
            for remembered in (self, self.faults, self.errors, self.maybe_thousands):
                remembered.clear()
        return np.fromiter(map(self.__getitem__, cells), float, len(cells))

    def __missing__(self, text: str) -> float:
        try:
            self[text] = _value(self.column, text)
        except Invalid as invalid:
            self[text] = math.nan
            if SPREADSHEET_ERROR.fullmatch(text.strip()):
                self.errors[text] = f"{self._quoting(text)}, a spreadsheet's error, and was read as unknown."
            else:
                self.faults[text] = f"{self._quoting(text)}: {invalid}"
        else:
            if self.column.unit:
                self._note_marks(text)
        return self[text]

    def _note_marks(self, text: str) -> None:
        number = numbers.leading(text)
        self.decimal_marks.add(numbers.decimal_mark(number))
        if may_mean_thousands(text, partial(_value, self.column)):
            self.maybe_thousands[text] = (
                f"{self._quoting(text)}, which could be read in two ways. "
                f"Write it as {number.replace('.', '')} or as {number}0."
            )

    def _quoting(self, text: str) -> str:
        return f"{excerpt(self.column.header)} is “{excerpt(text)}”"


def add_remarks(remarks: Remarks, cells: Sequence[str], by_text: dict[str, str]) -> None:
    for place, cell in enumerate(cells if by_text else ()):
        if cell in by_text:
            remarks.setdefault(place, []).append(by_text[cell])


def _value(column: Column, text: str) -> float:
    declared, text = column.declared, text.strip().removeprefix("'")
    if text.casefold() in UNKNOWN and not (
        isinstance(declared, Choice) and text in declared.options
    ):  # NA is Namibia
        return math.nan
    if isinstance(declared, Choice):
        return declared.code(declared.read(text))
    if column.side is not None:
        text = text.partition("/")[2 * column.side]
    assert column.unit
    return declared.read(text, column.unit)
