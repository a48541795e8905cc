import re
import unicodedata

ACCENTS = re.compile("[\u0300-\u036f]")


def search_words(*texts: str) -> str:
    """Without case or accents. Stored, since SQLite folds English letters only and PostgreSQL folds slowly."""
    apart = unicodedata.normalize("NFD", " ".join(texts).casefold())
    return unicodedata.normalize("NFC", ACCENTS.sub("", apart))
