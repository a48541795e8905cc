"""CSV, and text with semicolons, tabs or bars between its cells."""

import csv
import functools
from collections.abc import Iterator
from pathlib import Path

import charset_normalizer

from ml.inputs.numbers import NUMBER
from ml.refusal import Refusal
from ml.spreadsheets.cells import UNKNOWN
from ml.spreadsheets.grid import WINDOWS, Grid, Row, SavedAs

DELIMITERS = ",;\t|"
SAMPLE_BYTES = 2**20


def grids(path: Path) -> list[Grid]:
    """One for each delimiter."""
    with path.open("rb") as file:
        start = file.read(SAMPLE_BYTES)
    if len(start) == SAMPLE_BYTES:
        start = start.rstrip(bytes(range(128, 256)))  # so as not to end in half a letter
    text = charset_normalizer.from_bytes(start, cp_isolation=["utf_8", "utf_16"], threshold=1).best()
    encoding = WINDOWS if text is None else "utf_16" if text.encoding == "utf_16" else "utf_8_sig"
    ways = [SavedAs(delimiter, encoding) for delimiter in DELIMITERS]
    return [Grid(functools.partial(_rows, path, saved_as), saved_as=saved_as) for saved_as in ways]


def _rows(path: Path, saved_as: SavedAs) -> Iterator[Row]:
    errors = "strict" if saved_as.is_unicode else "surrogateescape"
    with path.open(newline="", encoding=saved_as.encoding, errors=errors) as file:
        reader = csv.reader(file, delimiter=saved_as.delimiter, strict=True, skipinitialspace=True)
        read_to = 0
        try:
            for number, cells in enumerate(reader, 1):
                if reader.line_num > read_to + 1 and _swallows_a_row(cells, saved_as.delimiter):
                    raise csv.Error("one cell runs on over other rows")
                read_to = reader.line_num
                yield number, cells
        except UnicodeDecodeError as error:
            raise Refusal("Some of the file's letters cannot be read. Save it as CSV UTF-8.") from error
        except csv.Error as error:
            raise Refusal(
                f"Line {read_to + 1} cannot be read as CSV ({error}). Check its quotation marks."
            ) from error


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
