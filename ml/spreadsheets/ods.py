"""OpenDocument workbooks. They are read here because calamine gives neither their merges nor percentages."""

from collections.abc import Iterator
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from zipfile import ZipFile

from ml.refusal import Refusal
from ml.spreadsheets import grid
from ml.spreadsheets.grid import Grid, Merge, SparseRow

CONTENT = "content.xml"
OFFICE, STYLE, TABLE, TEXT = (
    f"{{urn:oasis:names:tc:opendocument:xmlns:{name}:1.0}}" for name in ("office", "style", "table", "text")
)
SPACING = {f"{TEXT}s": " ", f"{TEXT}tab": "\t", f"{TEXT}line-break": "\n"}
MAX_COLUMNS = 2**14


def grids(archive: ZipFile) -> list[Grid]:
    """One for each visible sheet."""
    found, hidden_styles = [], set()
    rows: list[SparseRow] = []
    merges: list[Merge] = []
    number, size = 1, 0
    with archive.open(CONTENT) as xml:
        for _, element in ElementTree.iterparse(xml):
            if element.tag == f"{TABLE}table-row":
                cells, repeats = dict(_cells(element, number, merges)), _count(element, "rows-repeated")
                size += len(cells) * repeats
                if size > grid.MAX_SPARSE_CELLS:
                    raise Refusal(grid.TOO_MANY_CELLS)
                if cells:
                    rows += ((number + copy, cells) for copy in range(repeats))
                number += repeats
                element.clear()
            elif element.tag == f"{TABLE}table":
                if element.get(f"{TABLE}style-name") not in hidden_styles:
                    found.append(grid.from_sparse(rows, merges))
                rows, merges, number = [], [], 1
            elif element.tag == f"{STYLE}style" and element.find(f"*[@{TABLE}display='false']") is not None:
                hidden_styles.add(element.get(f"{STYLE}name"))
    return found


def _cells(row: Element, number: int, merges: list[Merge]) -> Iterator[tuple[int, str]]:
    """The filled ones, by column. It adds to `merges` those that start in the row."""
    column = 0
    for cell in row:
        repeats = _count(cell, "columns-repeated")
        if text := _text(cell):
            yield from ((place, text) for place in range(column, min(column + repeats, MAX_COLUMNS)))
            down, across = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
            if down * across > 1:
                merges.append(Merge(number, number + down - 1, column, column + across - 1))
        column += repeats


def _text(cell: Element) -> str:
    kind = cell.get(f"{OFFICE}value-type")
    if kind in ("float", "currency", "percentage"):
        return grid.as_text(float(cell.attrib[f"{OFFICE}value"]), kind == "percentage")
    if kind == "boolean":  # its text is in the owner's language
        return str(cell.get(f"{OFFICE}boolean-value") == "true")
    if kind == "date":
        return cell.attrib[f"{OFFICE}date-value"].replace("T", " ")
    return "\n".join(map(_words, cell.findall(f"{TEXT}p"))) or cell.get(f"{OFFICE}string-value", "")


def _words(element: Element) -> str:
    own = SPACING.get(element.tag) or element.text or ""
    return own + "".join(_words(inner) + (inner.tail or "") for inner in element)


def _count(element: Element, what: str) -> int:
    return max(1, int(element.get(f"{TABLE}number-{what}", 1)))
