"""The size of type at which a report fits one page.

It is reckoned from the texts' lengths, since having Typst measure a report doubles its time. The reckoning
errs on the long side. Where it falls short, the report only runs on to a second page.
"""

import math
from collections.abc import Sequence

from predictions.pdf.blocks import HEIGHT, WIDTH, Block, Figures, Note, Paragraph, Style, Table

FULL_SIZE = 9.0  # points
SIZES = [FULL_SIZE - step / 4 for step in range(11)]
# In ems, after `report.typ`.
LETTER, LINE, GAP = 0.48, 1.28, 0.28
HEADING_SCALE, HEADING_GAP = 1.33, 0.7


def size_for_one_page(blocks: Sequence[Block]) -> float:
    """The full size, if even the smallest would not do."""
    fitting = (size for size in SIZES if sum(_height(block, size) for block in blocks) <= HEIGHT)
    return next(fitting, FULL_SIZE)


def _height(block: Block, size: float) -> float:
    match block:
        case Paragraph(style=Style.BODY):
            return _text_height(block.text, WIDTH, size)
        case Paragraph():
            return _text_height(block.text, WIDTH, size * HEADING_SCALE) + size * HEADING_GAP
        case Note():
            return sum(_text_height(line.text, WIDTH, size) for line in block.lines)
        case Table():
            return sum(_row_height(row, block.shares, size) for row in (block.heads, *block.rows) if row)
        case Figures():
            return max(figure.height for figure in block.figures) + 2 * LINE * size


def _row_height(row: list[str], shares: list[float], size: float) -> float:
    return max(
        _text_height(cell, WIDTH * share - size, size) for cell, share in zip(row, shares, strict=True)
    )


def _text_height(text: str, room: float, size: float) -> float:
    lines = sum(math.ceil(len(line) * LETTER * size / room) or 1 for line in text.split("\n"))
    return (lines * LINE + GAP) * size
