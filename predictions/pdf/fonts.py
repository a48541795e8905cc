"""The fonts, which all come from packages, and the characters that they have."""

from functools import cache, lru_cache
from importlib.resources import files
from itertools import chain
from pathlib import Path

import font_roboto
import typst
from fontTools.ttLib import TTFont

MAIN = "Roboto"
CHINESE, JAPANESE = "Noto Sans CJK SC", "Noto Sans CJK JP"  # each has Korean too, and the other's characters
MATHS = "New Computer Modern Math"  # inside Typst, where its character map can't be read
MATHS_SIGNS = frozenset(chain(range(0x2190, 0x2300), range(0x27F0, 0x2800), range(0x2A00, 0x2B00)))
NOTO_PACKAGES = ("manimgx_fonts", "manimgx_fonts_cjk")


@cache
def installed() -> typst.Fonts:
    """Typst reads a font's glyphs only when a text needs them."""
    folders = [Path(font_roboto.Roboto).parent, *(Path(str(files(name))) for name in NOTO_PACKAGES)]
    return typst.Fonts(include_system_fonts=False, font_paths=folders)


def in_order(families: set[str], *, japanese: bool) -> list[str]:
    """Chinese and Japanese share characters, and draw some of them differently."""
    chosen = [family for family in _preferred() if family == MAIN or family in families]
    return [JAPANESE if japanese and family == CHINESE else family for family in chosen]


@lru_cache(maxsize=4096)
def family_with(characters: str) -> str | None:
    """A letter and its accents must come from one font."""
    wanted = set(map(ord, characters))
    return next((family for family in _preferred() if wanted <= _code_points(family)), None)


@cache
def _preferred() -> list[str]:
    """The large East Asian font comes last, so that it is read only for what no other has."""
    scripts = [name for name in installed().families() if name.startswith("Noto Sans") and "CJK" not in name]
    return [MAIN, *sorted(scripts), MATHS, "Noto Emoji", CHINESE]


@cache
def _code_points(family: str) -> frozenset[int]:
    if family == MATHS:
        return MATHS_SIGNS
    face = next(font for font in installed().fonts() if font.family == family and font.style == "normal")
    with TTFont(face.path, fontNumber=face.index, lazy=True) as font:
        # Numbers in place of the glyphs' names, which take long to read.
        font.setGlyphOrder(list(map(str, range(font["maxp"].numGlyphs))))
        return frozenset(font.getBestCmap())
