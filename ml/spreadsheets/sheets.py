"""Finds the tables in a file, and the header row of each."""

import itertools
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path
from xml.etree.ElementTree import ParseError

from python_calamine import CalamineError

from ml.refusal import Refusal
from ml.spreadsheets import delimited
from ml.spreadsheets.grid import Grid, Row
from ml.wording import gettext_noop as _
from ml.wording import message

MAX_BYTES = 500 * 10**6
MAX_UNPACKED_BYTES = 2 * 10**9
HEADER_WITHIN = 50
NAMES_OF_A_SURE_HEADER = 3
DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, RuntimeError),  # to the archive
    *(CalamineError, ParseError, LookupError, TypeError, ValueError),  # to what is in it
)

CountNames = Callable[[list[str]], int]  # how many of a row's cells name a column that is wanted


@dataclass(frozen=True)
class Sheet:
    grid: Grid
    header: list[str]
    header_number: int
    names: int

    def body(self) -> Iterator[Row]:
        return itertools.dropwhile(lambda row: row[0] <= self.header_number, self.grid.rows())


def find(path: Path, count_names: CountNames) -> list[Sheet]:
    """Each sheet, or each choice of delimiter, that has a header. The likeliest comes first."""
    found = filter(None, (_with_header(grid, count_names) for grid in _grids(path)))
    return sorted(found, key=lambda sheet: -sheet.names)


def _with_header(grid: Grid, count_names: CountNames) -> Sheet | None:
    best = Sheet(grid, [], 0, 0)
    try:
        # A name that is merged across columns names the first alone.
        for number, cells in itertools.islice(grid.rows(fill_across=False), HEADER_WITHIN):
            names = count_names(cells)
            if best.names >= NAMES_OF_A_SURE_HEADER:
                # In a header of two tiers, the lower one names each column.
                if names < best.names or not grid.merges_down(best.header_number, number):
                    break
            elif names <= best.names:
                continue
            best = Sheet(grid, cells, number, names)
    except Refusal:
        pass  # quotation marks make no sense under the wrong delimiter; under the right one they are reported later
    return best if best.names else None


def _grids(path: Path) -> list[Grid]:
    if path.stat().st_size > MAX_BYTES:
        raise Refusal(
            message(_("The file is over %(most)s MB. Split it into smaller files."), most=MAX_BYTES // 10**6)
        )
    if not zipfile.is_zipfile(path):
        return delimited.grids(path)
    from ml.spreadsheets import ods, xlsx  # openpyxl would add a tenth of a second to every command

    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise Refusal(_("The workbook is too large once unpacked. Split it, or save it as CSV."))
            return ods.grids(archive) if ods.CONTENT in archive.namelist() else xlsx.grids(path, archive)
    except DAMAGE as error:
        raise Refusal(_("This is not a workbook that can be read. Save it again as XLSX or CSV.")) from error
