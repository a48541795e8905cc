"""Sentences that can be stored, and translated later, without Django."""

import re
from collections.abc import Callable

from pydantic import ConfigDict, Field

from ml.stored import Stored

LONGEST_QUOTE = 100


class Message(Stored):
    """A sentence. Its other fields fill the gaps that bear their names."""

    model_config = ConfigDict(extra="allow")
    __pydantic_extra__: dict[str, str | list[str]] = Field(init=False)

    text: str


def gettext_noop(text: str) -> str:
    """Marks text for `makemessages`."""
    return text


def message(text: str, **values: str | list[str]) -> Message:
    return Message(text=text, **values)


def render(stored: Message, translate: Callable[[str], str] = gettext_noop) -> str:
    values = {
        name: ", ".join(map(translate, value)) if isinstance(value, list) else translate(value)
        for name, value in stored
    }
    return values.pop("text") % values


def storable(text: str) -> str:
    """PostgreSQL cannot hold a NUL, and UTF-8 cannot hold half of a surrogate pair."""
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text)


def excerpt(text: str) -> str:
    """A file's own text, fit to quote in a sentence."""
    text = text.strip()
    return storable(text if len(text) <= LONGEST_QUOTE else f"{text[:LONGEST_QUOTE]}…")
