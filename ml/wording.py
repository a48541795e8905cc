"""Sentences that can be stored, and translated later, without Django."""

import re
from collections.abc import Callable

from pydantic import ConfigDict, Field, ValidationError

from ml.stored import Stored

LONGEST_QUOTE = 100
SENTENCES, VERBATIM = "sentences", "verbatim"  # the two gaps that are filled in their own way
AMOUNT = re.compile(r"([\d.,–]+) (.+)")  # such as 40–79 years

Rewrite = Callable[[str], str]


class Message(Stored):
    """A sentence. Its other fields fill the gaps that bear their names."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, "str | int | float | Message | list[str | int | float | Message]"] = Field(
        init=False
    )

    text: str


Gap = str | int | float | Message


def gettext_noop(text: str) -> str:
    """Marks text for translation."""
    return text


def message(text: str, **values: Gap | list[str] | list[int] | list[Message] | list[Gap]) -> Message:
    """A value is marked text, a number, figures as English writes them, a Message, or a list of these."""
    return Message(text=text, **values)


def sentences(*parts: str | Message) -> Message:
    """Whole sentences in a row, each translated alone."""
    whole = [storable(part) if isinstance(part, str) else part for part in parts if part]
    return Message.model_validate({"text": f"%({SENTENCES})s", SENTENCES: whole})


def verbatim(text: str) -> Message:
    """Someone else's text, such as a file's name, which no language changes."""
    return Message.model_validate({"text": f"%({VERBATIM})s", VERBATIM: storable(text)})


def render(stored: Message, translate: Rewrite = gettext_noop, local_figures: Rewrite = gettext_noop) -> str:
    """In English, unless it is told how to translate text and how to write figures."""

    def filled(value: Gap) -> str:
        if isinstance(value, Message):
            return render(value, translate, local_figures)
        if not isinstance(value, str):
            return local_figures(f"{value:,}" if isinstance(value, int) else f"{value:,g}")
        if (translated := translate(value)) != value:
            return translated
        if amount := AMOUNT.fullmatch(value):
            return f"{local_figures(amount[1])} {filled(amount[2])}"
        return local_figures(value)

    gaps = {}
    for name, value in stored.__pydantic_extra__.items():
        if isinstance(value, list):
            gaps[name] = (" " if name == SENTENCES else ", ").join(map(filled, value))
        else:
            gaps[name] = str(value) if name == VERBATIM else filled(value)
    return translate(stored.text) % gaps


def packed(stored: Message) -> str:
    """For a text column."""
    return stored.model_dump_json()


def unpacked(column: str) -> Message:
    """A column may also hold a plain sentence."""
    try:
        return Message.model_validate_json(column) if column.startswith("{") else sentences(column)
    except ValidationError:
        return sentences(column)


def storable(text: str) -> str:
    """PostgreSQL cannot hold a NUL, and UTF-8 cannot hold half of a surrogate pair."""
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text)


def excerpt(text: str) -> str:
    """A file's own text, fit to quote in a sentence."""
    text = text.strip()
    return storable(text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}…")
