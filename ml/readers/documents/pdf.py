"""A PDF's pages as pictures, which can run nothing, and as lines of text. Its scripts and forms are never started."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import pypdfium2 as pdfium
from PIL import Image

from ml.refusal import Refusal
from ml.wording import gettext_noop as _
from ml.wording import message

MAX_BYTES = 50 * 10**6
MAX_PAGES = 500
MAX_PAGE_CHARACTERS = 50_000
LONGEST_SIDE = 2000  # pixels: about 170 to the inch on A4
CELL_GAP, WORD_GAP = 0.75, 0.15  # of the letters' height
SUPERSCRIPT = 0.85  # of the height of the letter before
_ONE_AT_A_TIME = threading.RLock()  # PDFium is not safe in threads


class Letter(NamedTuple):
    text: str
    left: float
    right: float
    middle: float
    height: float


@dataclass(frozen=True)
class Line:
    text: str  # with a tab between the cells of a table
    letters: tuple[Letter, ...]  # one for each character

    def span(self, start: int, end: int) -> tuple[float, float]:
        """From left to right, of that part of the text."""
        return self.letters[start].left, self.letters[end - 1].right


def count_pages(path: Path) -> int:
    """Raises Refusal, as each of these does, if the PDF cannot be shown."""
    with opened(path) as document:
        return len(document)


def render_page(path: Path, index: int) -> Image.Image:
    """Pages count from 0."""
    with opened(path) as document, closing(document[index]) as page:
        with closing(page.render(scale=LONGEST_SIDE / max(page.get_size()))) as bitmap:
            picture: Image.Image = bitmap.to_pil().convert("RGB")  # a copy, which outlives the bitmap
        return picture


def read_lines(path: Path, most_pages: int) -> list[Line]:
    """As they lie on the pages, in whatever order the file draws them. Empty for a longer document."""
    lines: list[Line] = []
    with opened(path) as document:
        for page in document if len(document) <= most_pages else ():
            with closing(page), closing(page.get_textpage()) as text:
                lines += map(_line, _rows(list(_letters(text))))
    return lines


@contextmanager
def opened(pdf: Path | bytes) -> Iterator[pdfium.PdfDocument]:
    if (len(pdf) if isinstance(pdf, bytes) else pdf.stat().st_size) > MAX_BYTES:
        raise Refusal(
            message(_("The PDF is over %(megabytes)s MB."), megabytes=MAX_BYTES // 10**6),
            _("Save only the pages that you need."),
        )
    try:
        with _ONE_AT_A_TIME, closing(pdfium.PdfDocument(pdf)) as document:
            if len(document) > MAX_PAGES:
                raise Refusal(
                    message(_("The PDF has over %(pages)s pages."), pages=MAX_PAGES),
                    _("Save only the pages that you need."),
                )
            yield document
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            raise Refusal(
                _("The PDF needs a password."), _("Open it, print it to a new PDF, and upload that.")
            ) from error
        raise Refusal(
            _("The PDF is damaged or cut short."), _("Download it again, and upload the new copy.")
        ) from error


def _letters(text: pdfium.PdfTextPage) -> Iterator[Letter]:
    for index in range(text.count_chars() if text.count_chars() <= MAX_PAGE_CHARACTERS else 0):
        character = chr(pdfium.raw.FPDFText_GetUnicode(text, index))
        if not character.isspace():
            left, bottom, right, top = text.get_charbox(index, loose=True)
            # PDFium gives a hyphen that ends a line as a control character.
            yield Letter(
                character if character.isprintable() else "-", left, right, (top + bottom) / 2, top - bottom
            )


def _rows(letters: list[Letter]) -> list[list[Letter]]:
    rows: list[list[Letter]] = []
    for letter in sorted(letters, key=lambda each: -each.middle):
        if rows and rows[-1][0].middle - letter.middle < letter.height / 2:
            rows[-1].append(letter)
        else:
            rows.append([letter])
    return rows


def _line(row: list[Letter]) -> Line:
    letters: list[Letter] = []
    for letter in sorted(row, key=lambda each: each.left):
        if letters:
            last = letters[-1]
            gap = letter.left - last.right
            # A footnote's mark is no digit of the number before it.
            if gap > CELL_GAP * last.height or letter.height < SUPERSCRIPT * last.height:
                letters.append(last._replace(text="\t"))
            elif gap > WORD_GAP * last.height:
                letters.append(last._replace(text=" "))
        letters.append(letter)
    return Line("".join(letter.text for letter in letters), tuple(letters))
