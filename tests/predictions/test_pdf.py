import io
import random
import sys
import unicodedata

import pypdfium2
import pytest
from django.utils import translation
from pypdf import PdfReader

from accounts.languages import translation_notice
from accounts.models import User
from predictions import pdf
from predictions.pdf import fonts
from predictions.pdf.characters import SHAPELESS

PATIENT = User(name="Ana", email="ana@example.com")
EXPLANATION = "stands for a character that this PDF can't print"


def printed(*blocks, patient=PATIENT):
    return pdf.one_page("Report", blocks, patient)


def text_in(data):
    pages = [page.get_textpage().get_text_range() for page in pypdfium2.PdfDocument(data)]
    return "\n".join(pages).replace("\r\n", "\n")


def boxes_in(data):
    """Each drawn character, with its left, bottom, right and top."""
    for page in pypdfium2.PdfDocument(data):
        text = page.get_textpage()
        for index in range(text.count_chars()):
            if (character := text.get_text_range(index, 1)).strip():
                yield character, text.get_charbox(index)


def left_to_right(data, characters):
    found = {}
    for character, box in boxes_in(data):
        found.setdefault(character, box[0])
    return "".join(sorted(characters, key=found.get))


def glyphs_in(data):
    """Their numbers in their fonts. Number 0 is what a font draws for a character that it lacks."""
    glyphs = []
    for page in PdfReader(io.BytesIO(data)).pages:
        for operands, operator in page.get_contents().operations:
            for part in {b"TJ": operands and operands[0], b"Tj": operands}.get(operator, []):
                drawn = getattr(part, "original_bytes", b"")
                glyphs += [int.from_bytes(drawn[at : at + 2]) for at in range(0, len(drawn), 2)]
    return glyphs


def characters_in(data):
    """What the drawn glyphs stand for, before a viewer mirrors brackets or splits ligatures."""
    found = []
    for page in PdfReader(io.BytesIO(data)).pages:
        spans = [operands[1] for operands, operator in page.get_contents().operations if operator == b"BDC"]
        found += [span["/ActualText"] for span in spans if "/ActualText" in span]
        found.append(page.extract_text())
    return "".join(found)


def fonts_in(data):
    used = PdfReader(io.BytesIO(data)).pages[0]["/Resources"]["/Font"].values()
    return {font.get_object()["/BaseFont"].partition("+")[2] for font in used}


@pytest.mark.parametrize(
    "text",
    [
        "王小明 陳美玲",
        "山田さくら",
        "김민준",
        "Ελένη Иванова Nguyễn Thị Łucja",
        "LVEF ↓ ↑ → ⇒ ≥ ⩽ ± ≈ √ ✓ 😀",
        '#panic("x") *bold* $x$ <b> \\n // ] @a',
    ],
)
def test_a_text_prints_as_it_was_written(text):
    data = printed(pdf.paragraph(text), pdf.note(text), pdf.table([[text]], 1))
    assert text_in(data).count(text) == 3
    assert 0 not in glyphs_in(data) and EXPLANATION not in text_in(data)


def test_hindi_letters_are_joined():
    assert len(glyphs_in(printed(pdf.note("क्ष")))) == len(glyphs_in(printed(pdf.note("क"))))


def test_an_arabic_letter_takes_the_form_of_its_place_in_the_word():
    first, middle, last, *_ = glyphs_in(printed(pdf.note("ععع")))
    assert len({first, middle, last}) == 3


@pytest.mark.parametrize(
    ("block", "order"),
    [
        (pdf.paragraph("X אבג, 12 Y"), "Xגבא12Y"),
        (pdf.paragraph("אבג · 12"), "גבא12"),
        (pdf.paragraph("X אב 12 ג Y"), "Xג12באY"),
        (pdf.note("X אב 12 Y"), "Xבא12Y"),
        (pdf.note("אב 12 XY ג"), "גXY12בא"),
        (pdf.paragraph("\u202eXY 12"), "XY1"),
    ],
)
def test_right_to_left_words_keep_their_order_beside_numbers(block, order):
    assert left_to_right(printed(block), sorted(order)) == order


@pytest.mark.parametrize("line_break", ["\n", "\r\n", "\r", "\u2028"])
def test_line_breaks_are_kept(line_break):
    text = f"Take 5 mg{line_break}10 days later stop"
    data = printed(pdf.paragraph(text), pdf.note(text), pdf.table([[text]], 1))
    assert text_in(data).count("Take 5 mg\n10 days later stop") == 3


def test_a_character_that_no_font_has_prints_as_its_code_and_is_explained_once():
    text = text_in(printed(pdf.paragraph("a\U00013000b\x07"), pdf.table([["\ue000"]], 1)))
    assert "a[U+13000]b[U+0007]\n[U+E000]" in text and text.count(EXPLANATION) == 1


@pytest.mark.parametrize("seed", range(2))
def test_no_character_vanishes(seed):
    chance = random.Random(seed)
    ends = [0x250, 0x1100, 0x3400, 0x10000, 0x20000, sys.maxunicode]
    characters = [chr(chance.randrange(chance.choice(ends))) for _ in range(400)]
    # Each stands on a letter, as an accent would.
    words = [unicodedata.normalize("NFC", chance.choice("aकع中") + each) for each in characters]
    data = printed(pdf.note("\n".join(words[:200])), pdf.table([[word] for word in words[200:]], 0.3))
    text, drawn = text_in(data), set(unicodedata.normalize("NFD", characters_in(data)))
    lost = [
        each
        for each in SHAPELESS.sub("", "".join(words))
        if not each.isspace()
        and f"U+{ord(each):04X}" not in text
        and not set(unicodedata.normalize("NFD", each)) <= drawn
    ]
    assert not lost and 0 not in glyphs_in(data)


def test_the_maths_font_has_every_sign_that_it_is_trusted_with():
    assert 0 not in glyphs_in(printed(pdf.note(" ".join(map(chr, fonts.MATHS_SIGNS)))))


@pytest.mark.parametrize("letter", ["Ж", "ع", "明"])
def test_a_long_word_wraps_and_a_long_note_runs_on_at_full_size(letter):
    blocks = pdf.paragraph(letter * 300), pdf.table([[letter * 100]], 0.1), pdf.note(f"{letter * 80}\n" * 90)
    data = printed(*blocks, patient=User(name="王" * 150))
    boxes = list(boxes_in(data))
    assert len(glyphs_in(data)) > 300 + 100 + 80 * 90
    assert all(
        left > 40 and right < 555 and bottom > 35 and top < 835 for _, (left, bottom, right, top) in boxes
    )
    assert "Report · 王王" in PdfReader(io.BytesIO(data)).pages[1].extract_text()
    assert height_of_capital(data) == pytest.approx(height_of_capital(printed()), abs=0.01)


def height_of_capital(data):
    return next(top - bottom for character, (_, bottom, _, top) in boxes_in(data) if character == "C")


def test_a_little_too_much_is_made_to_fit_one_page():
    lines = [pdf.paragraph("A line")] * 65
    assert len(pypdfium2.PdfDocument(pdf.pages("Report", lines, PATIENT))) == 2
    assert len(pypdfium2.PdfDocument(printed(*lines))) == 1


def test_a_pdf_holds_only_the_fonts_that_it_needs():
    assert fonts_in(printed(pdf.paragraph("Señora Nguyễn • ≥ 5 µm"))) == {"Roboto-Regular"}


def test_a_pdf_declares_its_title_and_language():
    with translation.override("es"):
        reader = PdfReader(io.BytesIO(pdf.pages("Revisión 心", [], PATIENT)))
        notice = translation_notice()
    assert (reader.metadata.title, reader.root_object["/Lang"]) == ("Revisión 心", "es")
    assert notice and " ".join(reader.pages[0].extract_text().split()).endswith(notice)
