"""The Spanish catalogue is whole, safe to fill in, and compiled."""

import re
from io import BytesIO

import pytest
from babel.messages.mofile import read_mo

from cardioweb.locale import catalogue
from tests.languages.pseudo import GAPS_AND_MARKUP, marked_text

MEND = "Run `./run translations`, fill in the empty entries, and run it again."


@pytest.fixture(scope="module")
def spanish():
    return catalogue.read("es")


def keys(messages):
    return {(each.context, *catalogue.forms(each.id)) for each in messages if each.id}


def test_all_marked_text_has_a_translation(spanish):
    translated = keys(spanish) - keys(catalogue.untranslated(spanish))
    assert keys(marked_text()) - translated == set(), MEND


def test_a_translation_has_the_gaps_and_markup_of_its_source(spanish):
    def marks(text):
        return sorted(re.findall(f"{GAPS_AND_MARKUP}|%", text))

    def in_order(text):
        return re.findall(r"%[sd]", text.replace("%%", ""))

    assert [
        translation
        for each in spanish
        for source, translation in zip(catalogue.forms(each.id), catalogue.forms(each.string), strict=True)
        if source
        and translation
        and (marks(source), in_order(source)) != (marks(translation), in_order(translation))
    ] == []


def test_a_translation_quotes_the_figures_of_its_source(spanish):
    """A threshold that differs by language would be a different rule."""

    def figures(text):
        return set(re.findall(r"\d+", re.sub(r"(?<=\d)[,.\s](?=\d{3}\b)", "", text)))

    assert [
        translation
        for each in spanish
        for source, translation in zip(catalogue.forms(each.id), catalogue.forms(each.string), strict=True)
        if source and translation and not figures(source) <= figures(translation)
    ] == []


def test_what_is_served_is_compiled_from_the_source(spanish):
    def sentences(compiled):
        return [(each.context, each.id, each.string) for each in read_mo(BytesIO(compiled)) if each.id]

    for path, compiled in catalogue.compiled(spanish).items():
        assert sentences(path.read_bytes()) == sentences(compiled), MEND
