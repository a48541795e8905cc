"""What a report is made of. Its words reach Typst as data, so nothing in them is read as markup."""

from collections.abc import Iterable, Sequence
from enum import StrEnum
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, PlainSerializer, SerializationInfo

from predictions.pdf.characters import lines_of, reads_right_to_left, with_numbers_in_place

WIDTH, HEIGHT = 503, 754  # of the text on a page, in points


def _printable(text: str, info: SerializationInfo) -> str:
    assert info.context
    return info.context.printable(text)


def _in_our_sentence(text: object) -> str:
    return "\n".join(map(with_numbers_in_place, lines_of(str(text))))


# Every word on a page has this type, so none gets there without passing the document's `Speller`.
Printed = Annotated[str, PlainSerializer(_printable)]
Sentence = Annotated[Printed, BeforeValidator(_in_our_sentence)]


class Style(StrEnum):
    BODY = "body"
    STRONG = "strong"
    HEADING = "heading"
    TITLE = "title"
    NEXT_STEP = "next-step"
    URGENT = "urgent"


class Paragraph(BaseModel):
    kind: Literal["paragraph"] = "paragraph"
    text: Sentence
    style: Style


class NoteLine(BaseModel):
    text: Printed
    right_to_left: bool


class Note(BaseModel):
    kind: Literal["note"] = "note"
    lines: list[NoteLine]


class Table(BaseModel):
    kind: Literal["table"] = "table"
    heads: list[Sentence]
    rows: list[list[Sentence]]
    shares: list[float]


class Label(BaseModel):
    text: Sentence
    at: tuple[float, float]  # its middle, in points from the figure's top left
    colour: str
    degrees: int = 0  # turned clockwise


class Figure(BaseModel):
    svg: str  # shapes and pictures only: words are labels
    width: float
    height: float
    caption: Sentence
    labels: list[Label] = []


class Figures(BaseModel):
    kind: Literal["figures"] = "figures"
    figures: list[Figure]


Block = Paragraph | Note | Table | Figures


def paragraph(text: object, style: Style = Style.BODY) -> Paragraph:
    return Paragraph(text=str(text), style=style)


def note(text: str) -> Note:
    """Someone's own words. Each line runs the way that its first letter does."""
    return Note(lines=list(map(_note_line, lines_of(text))))


def _note_line(line: str) -> NoteLine:
    if reads_right_to_left(line):
        return NoteLine(text=line, right_to_left=True)
    return NoteLine(text=with_numbers_in_place(line), right_to_left=False)


def table(rows: Iterable[Sequence[object]], *shares: float, heads: Sequence[object] = ()) -> Table:
    """The shares are the columns' parts of the width. The heads are repeated on each page."""
    return Table.model_validate({"heads": heads, "rows": rows, "shares": shares})


def svg_points(outline: Iterable[tuple[float, float]]) -> str:
    return " ".join(f"{x},{y}" for x, y in outline)


def figures(*side_by_side: Figure) -> Figures:
    return Figures(figures=list(side_by_side))
