"""No character vanishes from a PDF: it is drawn, or its code is."""

import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache

from predictions.pdf import fonts

# These have no shape of their own: soft hyphens, joiners, direction marks and variation selectors.
# Direction overrides are left out on purpose, since one in a name could reverse the figures after it.
SHAPELESS = re.compile("[\u00ad\u034f\u061c\u200b-\u200f\u2060\ufe00-\ufe0f\ufeff\U000e0100-\U000e01ef]")
KANA = re.compile("[\u3041-\u30fa]")
LEFT_TO_RIGHT_MARK = "\u200e"
# In the letters of `_directions`: the first number after a right-to-left phrase has ended.
NUMBER_AFTER_PHRASE = re.compile(r"R *(?=1[ 1]*+(?:L|$))")
DIRECTIONS = {"L": "L", "R": "R", "AL": "R", "EN": "1"}


class Speller:
    """Makes one document's texts printable, and notes what they need."""

    def __init__(self) -> None:
        self.used_codes = False
        self._has_kana = False
        self._families: set[str] = set()

    @property
    def families(self) -> list[str]:
        return fonts.in_order(self._families, japanese=self._has_kana)

    def printable(self, text: str) -> str:
        if text.isprintable() and all(map(_is_plain, set(text))):
            return text
        self._has_kana |= bool(KANA.search(text))
        return "".join(map(self._spelled, _letters(unicodedata.normalize("NFC", text))))

    def _spelled(self, letter: str) -> str:
        drawn = SHAPELESS.sub("", letter)
        if letter == "\n" or not drawn:
            return letter
        if letter[0] == "\t":
            return self._spelled(" " + letter[1:])
        if _has_a_glyph(drawn) and (family := fonts.family_with(drawn)):
            self._families.add(family)
            return letter
        if len(drawn) == 1 and unicodedata.category(drawn) == "Zs":
            return " "
        self.used_codes = True
        base = self._spelled(letter[0]) if len(letter) > 1 else _code(letter)
        return base + "".join(map(_code, SHAPELESS.sub("", letter[1:])))


def lines_of(text: str) -> list[str]:
    return re.split("\r\n|[\n\r\v\f\x85\u2028\u2029]", text)


def reads_right_to_left(line: str) -> bool:
    return _directions(line).lstrip(" 1").startswith("R")


def with_numbers_in_place(line: str) -> str:
    """For a left-to-right sentence. Unicode would move the 12 of "by محمد, 12 May" to the left of the name."""
    if line.isascii() or "R" not in _directions("".join(set(line))):
        return line
    for found in reversed(list(NUMBER_AFTER_PHRASE.finditer(_directions(line)))):
        line = line[: found.end()] + LEFT_TO_RIGHT_MARK + line[found.end() :]
    return line


def _directions(line: str) -> str:
    """For each character: L, R, 1 for a digit, or a space if it has no direction."""
    return "".join(DIRECTIONS.get(unicodedata.bidirectional(character), " ") for character in line)


def _letters(text: str) -> Iterator[str]:
    """Each character, with the accents and vowel signs that sit on it."""
    start = 0
    for index in range(1, len(text) + 1):
        if index == len(text) or not unicodedata.category(text[index]).startswith("M"):
            yield text[start:index]
            start = index


@lru_cache(maxsize=1024)
def _is_plain(character: str) -> bool:
    """Nearly every text has no other kind, and needs no closer look."""
    return not unicodedata.category(character).startswith("M") and fonts.family_with(character) == fonts.MAIN


def _has_a_glyph(letter: str) -> bool:
    """Fonts list blanks for control characters, and draw a keycap over the letter before its own."""
    return not any(unicodedata.category(character).startswith(("C", "Me")) for character in letter)


def _code(character: str) -> str:
    return f"[U+{ord(character):04X}]"
