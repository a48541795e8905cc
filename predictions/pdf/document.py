"""Turns a report's blocks into a PDF in the reader's language."""

import json
from collections.abc import Iterable, Iterator
from pathlib import Path

import typst
from django.conf import settings
from django.utils.text import Truncator
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from accounts.languages import translation_notice
from accounts.models import User
from predictions.pdf import fonts
from predictions.pdf.blocks import HEIGHT, WIDTH, Block, Style, paragraph
from predictions.pdf.characters import Speller, lines_of, with_numbers_in_place
from predictions.pdf.fitting import FULL_SIZE, size_for_one_page

TEMPLATE = Path(__file__).with_name("report.typ")
LONGEST_RUNNING_HEAD = 90  # characters: two lines of the widest


def letterhead(title: str, patient: User, when: str) -> Iterator[Block]:
    yield paragraph(title, Style.TITLE)
    yield paragraph(" · ".join(filter(None, [patient.name, patient.email, when])))
    if patient.is_example:
        yield paragraph(_("An invented example, not a real person."), Style.STRONG)


def one_page(title: str, content: Iterable[Block], patient: User) -> bytes:
    """The type is made a little smaller if that saves a page. What is longer still runs on."""
    return _pdf(title, content, patient, squeeze=True)


def pages(title: str, content: Iterable[Block], patient: User) -> bytes:
    return _pdf(title, content, patient, squeeze=False)


def _pdf(title: str, content: Iterable[Block], patient: User, *, squeeze: bool) -> bytes:
    speller = Speller()
    content = list(content)
    blocks = [block.model_dump(context=speller) for block in content]
    head = with_numbers_in_place(speller.printable(" ".join(lines_of(f"{title} · {patient}"))))
    closing = [paragraph(line) for line in _closing_lines(speller)]
    blocks += [block.model_dump(context=speller) for block in closing]
    report = {
        "title": title,
        "language": (get_language() or settings.LANGUAGE_CODE).partition("-")[0],
        "running_head": Truncator(head).chars(LONGEST_RUNNING_HEAD),
        "fonts": speller.families,
        "width": WIDTH,
        "height": HEIGHT,
        "size": size_for_one_page([*content, *closing]) if squeeze else FULL_SIZE,
        "blocks": blocks,
    }
    return typst.compile(TEMPLATE, font_paths=fonts.installed(), sys_inputs={"report": json.dumps(report)})


def _closing_lines(speller: Speller) -> Iterator[str]:
    yield _(
        "CardioWeb supports decisions. It is not a certified medical device, and does not replace a doctor."
    )
    if notice := translation_notice():
        yield notice
    if speller.used_codes:
        yield _(
            "A code in square brackets that starts with U+ stands for a character that this PDF can't print. The website has the original text."
        )
