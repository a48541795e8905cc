"""Collects the text that is marked for translation, and compiles a catalogue, without GNU gettext."""

import ast
import json
import re
from collections.abc import Iterator, Sequence
from copy import deepcopy
from io import BytesIO
from pathlib import Path
from typing import NamedTuple

from babel.messages.catalog import Catalog, Message
from babel.messages.extract import extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.utils.translation import templatize, to_locale

from accounts.languages import SPANISH, SPANISH_WITH_POINT

FOLDER = Path(__file__).parent
ROOT = FOLDER.parent.parent
PACKAGES = ("accounts", "cardioweb", "imaging", "ml", "predictions")
# What each function's first arguments are.
MARKS = {
    **dict.fromkeys(("_", "gettext", "gettext_lazy", "gettext_noop"), ("text",)),
    **dict.fromkeys(("ngettext", "ngettext_lazy"), ("text", "plural")),
    **dict.fromkeys(("pgettext", "pgettext_lazy"), ("context", "text")),
    **dict.fromkeys(("npgettext", "npgettext_lazy"), ("context", "text", "plural")),
}


class Marked(NamedTuple):
    line: int
    text: str | tuple[str, ...]
    context: str | None = None


def marked_text() -> Catalog:
    found = Catalog()
    for pattern, marked_in in (
        *((f"{package}/**/*.py", _in_code) for package in PACKAGES),
        ("templates/**/*.*", _in_template),
        ("ml/models/*/card.json", _in_card),
    ):
        for path in sorted(ROOT.glob(pattern)):
            for line, text, context in marked_in(path.read_text("utf-8")):
                found.add(text, locations=[(str(path.relative_to(ROOT)), line)], context=context)
    return found


def _in_code(code: str) -> Iterator[Marked]:
    """Babel's own reader misses some calls inside f-strings."""
    for node in ast.walk(ast.parse(code)) if "gettext" in code else ():
        if isinstance(node, ast.Call):
            function = getattr(node.func, "id", getattr(node.func, "attr", ""))
            arguments = zip(MARKS.get(function, ()), node.args, strict=False)
            given = {name: str(each.value) for name, each in arguments if isinstance(each, ast.Constant)}
            if text := given.get("text"):
                whole = (text, given["plural"]) if "plural" in given else text
                yield Marked(node.lineno, whole, given.get("context"))


def _in_template(template: str) -> Iterator[Marked]:
    code = f"({templatize(template)})"  # in brackets, what is left of the indentation means nothing
    for line, text, _comments, context in extract("python", BytesIO(code.encode())):
        yield Marked(line, text, context)


def _in_card(card: str) -> Iterator[Marked]:
    """Results and the models' page quote a model's terms."""
    yield Marked(1, json.loads(card)["terms"])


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
