"""Stored sentences and figures, as the reader's language writes them."""

import re

from django.utils.formats import get_format
from django.utils.translation import get_language, gettext

from ml.stored_english import in_todays_words
from ml.wording import Message, render, unpacked

# Not a part of a name or a version, such as T1.5 or 1.2.3.
FIGURE = re.compile(r"(?<![\w.])(\d{1,3}(?:,\d{3})+(?!\d)|\d+)(\.\d+)?(?!\.?\d)(%)?")
SHORT_DECIMAL = re.compile(r"(\d+)[.,](\d{1,2})")


def say(stored: Message | str) -> str:
    """Takes a Message, or a text column that holds one."""
    message = _in_column(stored) if isinstance(stored, str) else stored
    return render(message) if get_language() == "en" else render(message, gettext, local_figures)


def _in_column(column: str) -> Message:
    is_ready = column.startswith("{") or gettext(column) != column
    return unpacked(column) if is_ready else in_todays_words(column)


def local_figures(english: str) -> str:
    """Takes figures as a format string writes them, such as "7.5%" or "1,200–2,500 mL", and only once."""
    return english if get_language() == "en" else FIGURE.sub(_local_figure, english)


def local_decimal(typed: str) -> str:
    """For a box that is filled in. Only what can't be read as thousands changes, so it means the same."""
    decimal = SHORT_DECIMAL.fullmatch(typed)
    return get_format("DECIMAL_SEPARATOR").join(decimal.groups()) if decimal else typed


def _local_figure(match: re.Match[str]) -> str:
    whole, decimals, percent = match.groups("")
    number = whole.replace(",", get_format("THOUSAND_SEPARATOR"))
    number += decimals.replace(".", get_format("DECIMAL_SEPARATOR"))
    return gettext("%(number)s%%") % {"number": number} if percent else number
