"""The rows of a CSV or Excel file, as text."""

import csv
import functools
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import charset_normalizer
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from ml.refusal import Refusal

MAX_BYTES = 500 * 10**6
MAX_UNPACKED_BYTES = 2 * 10**9
DELIMITERS = ",;\t|"


@dataclass(frozen=True)
class Rows:
    read: Callable[[], Iterator[list[str]]]  # from the top, each time
    decimal_mark: str | None  # where the format implies one


def candidates(path: Path) -> list[Rows]:
    """Each way in which the file might hold its table: one for each sheet, or for each delimiter."""
    if path.stat().st_size > MAX_BYTES:
        raise Refusal(f"The file is over {MAX_BYTES // 10**6} MB. Split it into smaller files.")
    if zipfile.is_zipfile(path):
        return _sheets(path)
    with path.open("rb") as file:
        start = file.read(2**20).rstrip(bytes(range(128, 256)))  # so as not to end in half a letter
    matches = charset_normalizer.from_bytes(start, cp_isolation=["utf_8", "utf_16", "cp1252"], threshold=1)
    text = min(
        matches, key=lambda match: match.encoding == "cp1252", default=None
    )  # almost anything passes for that
    if text is None:
        raise Refusal("This is not a CSV or XLSX file. Save it as one of those.")
    encoding = "utf_8_sig" if text.encoding in ("ascii", "utf_8") else text.encoding
    return [
        Rows(functools.partial(_csv_rows, path, encoding, delimiter), "." if delimiter == "," else None)
        for delimiter in DELIMITERS
    ]


def _csv_rows(path: Path, encoding: str, delimiter: str) -> Iterator[list[str]]:
    with path.open(newline="", encoding=encoding) as file:
        reader = csv.reader(file, delimiter=delimiter, strict=True, skipinitialspace=True)
        read_to = 0
        try:
            for row in reader:
                if reader.line_num > read_to + 1 and "".join(row).count(delimiter) >= len(row) - 1 > 1:
                    raise csv.Error("one cell runs on over other rows")
                read_to = reader.line_num
                yield row
        except UnicodeDecodeError as error:
            raise Refusal("Some of the file's letters cannot be read. Save it as CSV UTF-8.") from error
        except csv.Error as error:
            raise Refusal(
                f"Line {read_to + 1} cannot be read as CSV ({error}). Check its quotation marks."
            ) from error


def _sheets(path: Path) -> list[Rows]:
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(member.file_size for member in archive.infolist()) > MAX_UNPACKED_BYTES:
                raise Refusal("The workbook is too large once unpacked. Split it, or save it as CSV.")
        with path.open("rb") as file:
            workbook = CalamineWorkbook.from_filelike(file)
        visible = [
            sheet.name for sheet in workbook.sheets_metadata if sheet.visible == SheetVisibleEnum.Visible
        ]
        sheets = [workbook.get_sheet_by_name(name, load_merged_cells=False) for name in visible]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise Refusal("This is not a workbook that can be read. Save it again as XLSX or CSV.") from error
    return [Rows(functools.partial(_sheet_rows, sheet), ".") for sheet in sheets if sheet.height]


def _sheet_rows(sheet: CalamineSheet) -> Iterator[list[str]]:
    for row in sheet.iter_rows(preserve_errors=True):
        yield [_as_shown(cell) if type(cell) is float else str(cell) for cell in row]


@functools.lru_cache(2**14)
def _as_shown(number: float) -> str:
    return f"{number:.15g}"
