"""Numbers as people write them, with a point or a comma before the decimals and the other between thousands."""

import re

NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_LEADING_NUMBER = re.compile(r"[\s']*([\d.,]*(e[+-]?\d+)?)", re.IGNORECASE)
_SPACED = re.compile(r"\A[1-9]\d{0,2}(\s\d{3})+(?!\d)")  # with any width of space
_OTHER_MARK = {",": ".", ".": ","}
_GROUPED = {
    mark: re.compile(rf"[+-]?[1-9]\d{{0,2}}([{other}]\d{{3}})+([{mark}]\d+)?")
    for mark, other in _OTHER_MARK.items()
}


def readings(text: str) -> dict[str, float]:
    """What the text means, by each decimal mark that its writer could be using. Empty if it is no number."""
    return {
        mark: float(text.replace(other, "").replace(mark, "."))
        for mark, other in _OTHER_MARK.items()
        if (other not in text and NUMBER.fullmatch(text)) or _GROUPED[mark].fullmatch(text)
    }


def without_spaced_thousands(text: str) -> str:
    """1 250, as Spanish writes it, is 1250."""
    return _SPACED.sub(lambda spaced: "".join(spaced[0].split()), text)


def both_ways(ambiguous: str) -> tuple[str, str]:
    """As thousands and as a decimal, each written so that it has only one reading."""
    whole, fraction = re.split("[.,]", ambiguous)
    decimal = f"{whole}.{fraction}".rstrip("0").rstrip(".")
    return whole + fraction, f"{decimal}0" if is_ambiguous(decimal) else decimal


def leading(text: str) -> str:
    """Without any unit after it."""
    return _LEADING_NUMBER.match(text)[1]  # type: ignore[index]


def is_ambiguous(text: str) -> bool:
    """As 1.200 and 1,200 are."""
    return len(set(readings(text).values())) > 1


def decimal_mark(text: str) -> str | None:
    """The one that the text proves, as 1.5 and 1,200.0 prove a point."""
    found = readings(text)
    return next(iter(found)) if len(found) == 1 else None
