"""Numbers as people write them, with a point or a comma before the decimals and the other between thousands."""

import re

NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)(e[+-]?\d+)?", re.IGNORECASE)
_LEADING_NUMBER = re.compile(r"[\s']*([\d.,]*(e[+-]?\d+)?)", re.IGNORECASE)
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
