"""CSV, and text with semicolons, tabs or bars between its cells."""

import csv
import functools
from collections.abc import Iterator
from pathlib import Path

from ml.inputs.numbers import NUMBER
from ml.refusal import Refusal
from ml.spreadsheets.cells import UNKNOWN
from ml.spreadsheets.grid import Grid, Row, SavedAs
from ml.text_encoding import encoding_of
from ml.wording import gettext_noop as _
from ml.wording import message

DELIMITERS = ",;\t|"
CHECK_QUOTES = _("Check its quotation marks.")


def grids(path: Path) -> list[Grid]:
    """One for each delimiter."""
    encoding = encoding_of(path.read_bytes())
    if encoding is None:
        raise Refusal(_("This is not a CSV or XLSX file. Save it as one of those."))
    ways = [SavedAs(delimiter, encoding) for delimiter in DELIMITERS]
    return [Grid(functools.partial(_rows, path, saved_as), saved_as=saved_as) for saved_as in ways]


def _rows(path: Path, saved_as: SavedAs) -> Iterator[Row]:
    with path.open(newline="", encoding=saved_as.encoding) as file:
        reader = csv.reader(file, delimiter=saved_as.delimiter, strict=True, skipinitialspace=True)
        read_to = 0
        try:
            for number, cells in enumerate(reader, 1):
                if reader.line_num > read_to + 1 and _swallows_a_row(cells, saved_as.delimiter):
                    text = _("Line %(number)s has a cell that runs on over other rows.")
                    raise Refusal(message(text, number=str(read_to + 1)), CHECK_QUOTES)
                read_to = reader.line_num
                yield number, cells
        except UnicodeDecodeError as error:
            raise Refusal(_("Some of the file's letters cannot be read. Save it as CSV UTF-8.")) from error
        except csv.Error as error:
            text = _("Line %(number)s cannot be read as CSV.")
            raise Refusal(message(text, number=str(read_to + 1)), CHECK_QUOTES) from error


def _swallows_a_row(cells: list[str], delimiter: str) -> bool:
    """Two stray quotation marks make one cell of the people between them.

    Unlike the lines of a note, each of those is as wide as a row, and has numbers where the first has.
    """
    first, *later = (
        [cell.strip().casefold() for cell in line.split(delimiter)]
        for line in delimiter.join(cells).splitlines() or [""]
    )
    numeric = [place for place, cell in enumerate(first) if NUMBER.fullmatch(cell)]
    for line in later:
        if min(len(first), len(line)) >= len(cells):
            known = [line[place] for place in numeric if place < len(line) and line[place] not in UNKNOWN]
            if known and all(map(NUMBER.fullmatch, known)):
                return True
    return False
