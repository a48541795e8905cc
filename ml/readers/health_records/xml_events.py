"""XML as a stream of tags, with entities off: a file can neither pull in another nor blow itself up."""

from collections.abc import Callable, Iterable
from contextlib import suppress
from xml.parsers import expat

from ml.refusal import Refusal
from ml.wording import gettext_noop, sentences

Attributes = dict[str, str]
DAMAGED = sentences(
    gettext_noop("The file is damaged or cut short."),
    gettext_noop("Export it again, and upload the new copy."),
)
UNREADABLE = (expat.ExpatError, LookupError, ValueError)  # the last two are for an encoding that Expat lacks


def parse(
    chunks: Iterable[bytes],
    start: Callable[[str, Attributes], object],
    end: Callable[[str], object],
    text: Callable[[str], object] | None = None,
) -> None:
    """A tag in a namespace is given as `namespace}name`."""
    parser = expat.ParserCreate(namespace_separator="}")
    parser.EntityDeclHandler = _refuse_entity
    parser.StartElementHandler, parser.EndElementHandler, parser.CharacterDataHandler = start, end, text
    try:
        for chunk in chunks:
            parser.Parse(chunk)
        parser.Parse(b"", True)
    except UNREADABLE as error:
        raise Refusal(DAMAGED) from error


def root_name(head: bytes) -> str:
    """From the start of a file. Empty if that is not XML."""
    names = []

    def note(name: str, *_: object) -> None:
        names.append(name.rpartition(":")[2])
        raise StopIteration

    parser = expat.ParserCreate()
    parser.StartDoctypeDeclHandler = parser.StartElementHandler = note
    with suppress(StopIteration, *UNREADABLE):
        parser.Parse(head)
    return "".join(names)


def _refuse_entity(*_: object) -> None:
    raise Refusal(
        gettext_noop("The file holds instructions that are not safe for us to follow."),
        gettext_noop("Export it again, and upload the new copy."),
    )
