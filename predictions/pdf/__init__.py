"""PDFs. A report is a list of blocks, which Typst sets by `report.typ`."""

from predictions.pdf.blocks import (
    WIDTH,
    Block,
    Figure,
    Label,
    Style,
    figures,
    note,
    paragraph,
    svg_points,
    table,
)
from predictions.pdf.document import letterhead, one_page, pages

__all__ = [
    "WIDTH",
    "Block",
    "Figure",
    "Label",
    "Style",
    "figures",
    "letterhead",
    "note",
    "one_page",
    "pages",
    "paragraph",
    "svg_points",
    "table",
]
