"""Collects the text that is marked for translation, and compiles a catalogue, without GNU gettext."""

from collections.abc import Iterator
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.utils.translation import templatize

FOLDER = Path(__file__).parent
ROOT = FOLDER.parent.parent
PACKAGES = ("accounts", "cardioweb", "imaging", "ml", "predictions")
MARKS = DEFAULT_KEYWORDS | {
    "gettext_noop": None,
    "gettext_lazy": None,
    "ngettext_lazy": (1, 2),
    "pgettext_lazy": ((1, "c"), 2),
}


def marked_text() -> Catalog:
    found = Catalog()
    for path, code in _sources():
        place = str(path.relative_to(ROOT))
        for line, text, comments, context in extract(
            "python", BytesIO(code.encode()), MARKS, comment_tags=["Translators:"]
        ):
            found.add(text, locations=[(place, line)], auto_comments=comments, context=context)
    return found


def _sources() -> Iterator[tuple[Path, str]]:
    for package in PACKAGES:
        for path in sorted((ROOT / package).rglob("*.py")):
            code = path.read_text("utf-8")
            if "gettext" in code and "migrations" not in path.parts:
                yield path, code
    for path in sorted((ROOT / "templates").rglob("*.*")):
        # In brackets, the indentation that is left of the template means nothing.
        yield path, f"({templatize(path.read_text('utf-8'))})"


def source_of(language: str) -> Path:
    return FOLDER / language / "LC_MESSAGES" / "django.po"


def read(language: str) -> Catalog:
    with source_of(language).open("rb") as file:
        return read_po(file, language, abort_invalid=True)


def compiled(catalogue: Catalog) -> bytes:
    file = BytesIO()
    write_mo(file, catalogue)
    return file.getvalue()


def write(language: str, catalogue: Catalog) -> None:
    source = source_of(language)
    with source.open("wb") as file:
        write_po(file, catalogue, width=0, no_location=True, sort_output=True, ignore_obsolete=True)
    source.with_suffix(".mo").write_bytes(compiled(read(language)))
