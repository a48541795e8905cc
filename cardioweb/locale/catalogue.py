"""Collects the text that is marked for translation, and compiles a catalogue, without GNU gettext."""

import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from io import BytesIO
from pathlib import Path

from babel.messages.catalog import Catalog, Message
from babel.messages.extract import DEFAULT_KEYWORDS, extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.utils.translation import templatize, to_locale

from accounts.languages import SPANISH, SPANISH_WITH_POINT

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
    return FOLDER / to_locale(language) / "LC_MESSAGES" / "django.po"


def read(language: str) -> Catalog:
    with source_of(language).open("rb") as file:
        return read_po(file, language, abort_invalid=True)


def brought_up_to_date(catalogue: Catalog) -> Catalog:
    """With an empty entry for each new sentence, and none for a sentence that has gone."""
    catalogue.update(marked_text(), no_fuzzy_matching=True, update_creation_date=False)
    return catalogue


def untranslated(catalogue: Catalog) -> list[Message]:
    return [each for each in catalogue if each.id and (each.fuzzy or not all(forms(each.string)))]


def forms(text: str | Sequence[str] | None) -> list[str]:
    """The singular, and any plural."""
    return [text or ""] if text is None or isinstance(text, str) else list(text)


def compiled(spanish: Catalog) -> dict[Path, bytes]:
    files = {}
    for language, catalogue in {SPANISH: spanish, SPANISH_WITH_POINT: _with_points(spanish)}.items():
        write_mo(file := BytesIO(), catalogue)
        files[source_of(language).with_suffix(".mo")] = file.getvalue()
    return files


def _with_points(spanish: Catalog) -> Catalog:
    """Each decimal number that a sentence quotes is written as its English source has it."""
    pointed = deepcopy(spanish)
    for each in pointed:
        for number in re.findall(r"\d+\.\d+", " ".join(forms(each.id))):
            with_comma = rf"(?<!\d){number.replace('.', ',')}(?!\d)"
            changed = tuple(re.sub(with_comma, number, form) for form in forms(each.string))
            each.string = changed if each.pluralizable else changed[0]
    return pointed


def write(spanish: Catalog) -> None:
    with source_of(SPANISH).open("wb") as file:
        write_po(file, spanish, width=0, no_location=True, sort_output=True, ignore_obsolete=True)
    for path, content in compiled(read(SPANISH)).items():
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(content)
