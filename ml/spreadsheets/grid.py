"""Rows of text, whichever format they were saved in."""

import bisect
import datetime
import functools
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ml.refusal import Refusal
from ml.text_encoding import UNICODE
from ml.wording import gettext_noop as _

MAX_SPARSE_CELLS = 20_000_000
TOO_MANY_CELLS = _("The workbook has too many rows and columns. Split it, or save it as CSV.")

Row = tuple[int, list[str]]  # its number, as a spreadsheet shows it, and its cells
SparseRow = tuple[int, dict[int, str]]  # the same, with only the filled cells, by column


@dataclass(frozen=True)
class SavedAs:
    delimiter: str = ","  # its results are written with the same
    encoding: str = "utf-8"

    @property
    def assumed_code_page(self) -> str:
        """Its owner is told, since the likeliest one is sometimes wrong."""
        return "" if self.encoding in UNICODE else self.encoding


class Merge(NamedTuple):
    """Merged cells, with both ends included. Rows count from 1, and columns from 0."""

    top: int
    bottom: int
    left: int
    right: int


@dataclass(frozen=True)
class Grid:
    read: Callable[[], Iterator[Row]]  # from the top, each time
    merges: Sequence[Merge] = ()
    saved_as: SavedAs = SavedAs()

    def merges_down(self, top: int, number: int) -> bool:
        return any(merge.top == top and number <= merge.bottom for merge in self.merges)

    def rows(self, *, fill_across: bool = True) -> Iterator[Row]:
        """Those with a cell of their own, so a merge adds no row. Its text is in each cell that it covers."""
        starting: dict[int, list[Merge]] = {}
        for merge in self.merges:
            starting.setdefault(merge.top, []).append(merge)
        covering: list[tuple[Merge, str]] = []
        for number, cells in self.read():
            if not any(map(str.strip, cells)):
                continue
            if starting:
                covering = [(merge, text) for merge, text in covering if number <= merge.bottom]
                covering += [(new, cells[new.left]) for new in starting.get(number, ()) if cells[new.left]]
                for merge, text in covering:
                    width = merge.right - merge.left + 1 if fill_across else 1
                    cells[merge.left : merge.left + width] = [text] * width
            yield number, cells


def from_sparse(rows: Iterable[SparseRow], merges: Iterable[Merge]) -> Grid:
    """Leaves out the empty rows and columns, however many lie between the cells."""
    filled: list[SparseRow] = []
    used: set[int] = set()
    for number, cells in rows:
        if cells:
            filled.append((number, cells))
            used.update(cells)
            if len(filled) * len(used) > MAX_SPARSE_CELLS:
                raise Refusal(TOO_MANY_CELLS)
    columns = sorted(used)

    def read() -> Iterator[Row]:
        return ((number, [cells.get(column, "") for column in columns]) for number, cells in filled)

    return Grid(read, among(columns, merges))


def among(columns: Sequence[int], merges: Iterable[Merge]) -> list[Merge]:
    """The merges as they lie in rows that hold only these columns of the sheet."""
    return [
        Merge(merge.top, merge.bottom, left, bisect.bisect_right(columns, merge.right) - 1)
        for merge in merges
        if (left := bisect.bisect_left(columns, merge.left)) < len(columns) and columns[left] == merge.left
    ]


def as_text(value: object, is_percentage: bool = False) -> str:
    """A workbook's cell. Where it shows 9.2%, it stores 0.092."""
    if is_percentage and isinstance(value, int | float) and not isinstance(value, bool):
        return f"{number_text(100 * value)}%"
    if isinstance(value, datetime.datetime) and value.time() == datetime.time():
        return str(value.date())
    return number_text(value) if isinstance(value, float) else str(value)


@functools.lru_cache(2**14)
def number_text(number: float) -> str:
    return f"{number:.15g}"  # as many digits as a spreadsheet keeps
