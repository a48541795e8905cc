"""Excel workbooks.

calamine is twelve times quicker than openpyxl, but it takes memory for every place between a sheet's corners
and tells nothing of number formats. So a quick search of each sheet's XML finds what calamine leaves out,
and openpyxl reads any sheet that is mostly empty or that the search cannot vouch for.
"""

import functools
import io
import posixpath
import re
import warnings
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import IO, Any
from xml.etree import ElementTree
from zipfile import ZipFile

import openpyxl
from openpyxl.styles.numbers import BUILTIN_FORMATS
from openpyxl.utils import column_index_from_string, range_boundaries
from python_calamine import CalamineSheet, CalamineWorkbook

from ml.refusal import Refusal
from ml.spreadsheets import grid
from ml.spreadsheets.grid import Grid, Merge, Row, SparseRow

LAST_ROW, LAST_COLUMN = 2**20, 2**14
SMALL_AREA, MOST_PLACES_PER_CELL = 100_000, 8
PIECE_BYTES = 2**20

# Excel, LibreOffice and the common libraries all start a cell as <c r="B7".
COLUMN = re.compile(rb'<c r="([A-Z]+)')
ROW = re.compile(rb'<c r="[A-Z]+(\d+)')
UNUSUAL_CELLS = (re.compile(rb'<c(?! r="[A-Z]+\d+")[\s>]'), re.compile(rb":c[\s>]"))
MERGE = re.compile(rb"""<(?:\w+:)?mergeCell\s+ref\s*=\s*["']([^"']+)""")
LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')  # in a number format


@dataclass
class Layout:
    cells: int = 0
    height: int = 0
    width: int = 0
    is_usual: bool = True
    merges: list[Merge] = field(default_factory=list)
    percentages: dict[int, list[int]] = field(default_factory=lambda: defaultdict(list))  # columns, by row

    @property
    def suits_calamine(self) -> bool:
        return self.is_usual and self.height * self.width <= SMALL_AREA + MOST_PLACES_PER_CELL * self.cells


def grids(path: Path, archive: ZipFile) -> list[Grid]:
    """One for each visible sheet."""
    styles = _percent_styles(archive)
    found = []
    with path.open("rb") as file, warnings.catch_warnings():
        warnings.simplefilter("ignore", UserWarning)  # openpyxl names each feature that it would not save
        quick = functools.cache(lambda: CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes())))
        thorough = functools.cache(lambda: openpyxl.load_workbook(file, read_only=True, data_only=True))
        for name, member in _visible_sheets(archive):
            with archive.open(member) as xml:
                layout = _layout(xml, styles)
            if layout.suits_calamine:
                found.append(_dense(quick().get_sheet_by_name(name, load_merged_cells=False), layout))
            else:
                found.append(grid.from_sparse(_sparse_rows(thorough()[name]), layout.merges))
    return found


def _dense(sheet: CalamineSheet, layout: Layout) -> Grid:
    if sheet.start is None:
        return grid.from_sparse((), ())
    columns = range(sheet.start[1], sheet.start[1] + sheet.width)

    def read() -> Iterator[Row]:
        number_text = grid.number_text
        rows: Iterator[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        for number, values in enumerate(rows, 1):
            cells = [number_text(value) if type(value) is float else str(value) for value in values]
            for place in (columns.index(at) for at in layout.percentages.get(number, ()) if at in columns):
                cells[place] = grid.as_text(values[place], is_percentage=True)
            yield number, cells

    return Grid(read, grid.among(columns, layout.merges))


def _sparse_rows(sheet: Any) -> Iterator[SparseRow]:
    sheet.reset_dimensions()  # or each row is padded to the sheet's corner
    for number, row in enumerate(sheet.iter_rows(), 1):
        if number > LAST_ROW:
            raise Refusal(grid.TOO_MANY_CELLS)
        if row:
            filled = (cell for cell in row if cell.value is not None)
            yield number, {c.column - 1: grid.as_text(c.value, _is_percent(c.number_format)) for c in filled}


def _layout(xml: IO[bytes], percent_styles: list[bytes]) -> Layout:
    layout = Layout(is_usual=b"0" not in percent_styles)  # a cell need not name the first style
    percentage = re.compile(rb'<c r="([A-Z]+)(\d+)"[^>]*?\ss=.(?:%b)\D' % b"|".join(percent_styles))
    for piece in _whole_tags(xml):
        columns = COLUMN.findall(piece)
        layout.cells += len(columns)
        layout.width = max([layout.width, *map(_column_number, set(columns))])
        layout.height = max([layout.height, *map(int, set(ROW.findall(piece)))])
        layout.is_usual &= not any(unusual.search(piece) for unusual in UNUSUAL_CELLS)
        for column, row in percentage.findall(piece) if percent_styles else ():
            layout.percentages[int(row)].append(_column_number(column) - 1)
        for corners in MERGE.findall(piece) if b"mergeCell" in piece else ():
            left, top, right, bottom = range_boundaries(corners.decode())
            layout.merges.append(
                Merge(top or 1, bottom or LAST_ROW, (left or 1) - 1, (right or LAST_COLUMN) - 1)
            )
    return layout


def _whole_tags(xml: IO[bytes]) -> Iterator[bytes]:
    """The text in pieces, each cut before a tag."""
    unfinished: list[bytes] = []
    while block := xml.read(PIECE_BYTES):
        before, bracket, after = block.rpartition(b"<")
        if bracket:
            yield b"".join([*unfinished, before])
            unfinished.clear()
        unfinished.append(bracket + after)
    yield b"".join(unfinished)


def _column_number(letters: bytes) -> int:
    return int(column_index_from_string(letters.decode()))


def _visible_sheets(archive: ZipFile) -> Iterator[tuple[str, str]]:
    """Each one's name, and its file in the archive."""
    links = {
        link.get("Id"): link for link in ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    }
    for sheet in ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("{*}sheets/{*}sheet"):
        (link,) = (links[value] for name, value in sheet.items() if name.endswith("}id"))
        if sheet.get("state", "visible") == "visible" and link.attrib["Type"].endswith("/worksheet"):
            yield sheet.attrib["name"], posixpath.join("/xl", link.attrib["Target"]).lstrip("/")


def _percent_styles(archive: ZipFile) -> list[bytes]:
    """Their numbers, as cells give them."""
    if "xl/styles.xml" not in archive.namelist():
        return []
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = BUILTIN_FORMATS | {
        int(own.attrib["numFmtId"]): own.get("formatCode", "") for own in styles.iterfind("{*}numFmts/*")
    }
    return [
        b"%d" % number
        for number, style in enumerate(styles.iterfind("{*}cellXfs/*"))
        if _is_percent(formats.get(int(style.get("numFmtId", 0)), ""))
    ]


@functools.lru_cache(256)
def _is_percent(number_format: str) -> bool:
    """0.0% shows a hundred times the number, but 0.0"%" only adds the sign."""
    return "%" in LITERAL.sub("", number_format)
