"""Dates as files and people write them. The order of day and month is proved or asked, and never guessed."""

import functools
import re
from collections.abc import Iterable
from datetime import UTC, date, datetime, time
from enum import StrEnum

from babel.dates import get_month_names
from dateutil.parser import isoparse

from ml.refusal import Refusal
from ml.stored import Stored
from ml.wording import gettext_noop as _
from ml.wording import message

MONTH_LANGUAGES = ("da", "de", "es", "fr", "it", "nb", "nl", "pt", "sv", "en_GB", "en")
_YEAR, _WORD, _DAY = r"(?:\d{4}|\d\d)", r"[^\W\d_]{3,10}", r"\d\d?(?:st|nd|rd|th)?"
# 24-02-01 is no date here, as its year could be at either end.
DATE = re.compile(
    rf"(?<![\d.,/])(?:\d{{4}}[-/.]\d\d?[-/.]\d\d?|\d\d?[/.]\d\d?[/.]{_YEAR}|\d\d?-\d\d?-\d{{4}}"
    rf"|{_DAY}\.?[-/ ]{_WORD}\.?,?[-/ ]\d{{4}}|\d\d?[-/]{_WORD}[-/]\d\d|{_WORD}\.? {_DAY},? \d{{4}}"
    rf"|\d\d? de {_WORD}\.? del? \d{{4}})(?!\d)"
)
LATEST_SHORT_YEAR = 68  # as POSIX has it: 69 is 1969


class Precision(StrEnum):
    YEAR = "year"
    MONTH = "month"
    DAY = "day"
    TIME = "time"


class When(Stored):
    at: datetime  # aware only where the file names a zone; the start of the day, month or year if not to the time
    precision: Precision

    @classmethod
    def on(cls, day: date) -> "When":
        return cls(at=datetime.combine(day, time()), precision=Precision.DAY)

    @property
    def order(self) -> datetime:
        """Only for comparing: a time in no stated zone counts as UTC."""
        return self.at if self.at.tzinfo else self.at.replace(tzinfo=UTC)


class DateOrder(StrEnum):
    DAY_FIRST = "day_first"
    MONTH_FIRST = "month_first"


class DateQuestion(Stored):
    """Which of two days does `written` mean? The answer is a DateOrder."""

    written: str
    if_day_first: date
    if_month_first: date


def from_iso(text: str) -> When | None:
    """ISO 8601, down to a year alone."""
    if re.fullmatch(r"\d{4}(-\d\d)?", text):
        precision = Precision.MONTH if "-" in text else Precision.YEAR
    else:
        precision = Precision.TIME if len(text) > len("2000-01-01") else Precision.DAY
    try:
        at = isoparse(text)
        at.utcoffset()
    except (ValueError, OverflowError):
        return None
    return When(at=at, precision=precision)


@functools.lru_cache(2**14)
def day_of(written: str, order: DateOrder) -> date | None:
    """What a match of DATE means. The order counts only where the month is a number and the year is last."""
    numbers = re.findall(r"\d+", written)
    if len(numbers) == 2:
        word = re.findall(_WORD, written)[0]
        day, month, year = int(numbers[0]), _months().get(word.casefold(), 0), int(numbers[1])
    elif len(numbers[0]) == 4:
        year, month, day = map(int, numbers)
    elif order is DateOrder.DAY_FIRST:
        day, month, year = map(int, numbers)
    else:
        month, day, year = map(int, numbers)
    if year < 100:
        year += 2000 if year <= LATEST_SHORT_YEAR else 1900
    try:
        return date(year, month, day)
    except ValueError:
        return None


def proved_order(dates: Iterable[str]) -> DateOrder | None:
    """The one that a date such as 25/01/2024 proves. Refuses dates that prove both."""
    proofs: dict[DateOrder, str] = {}
    for written in dates:
        possible = [order for order in DateOrder if day_of(written, order)]
        if len(possible) == 1:
            proofs.setdefault(possible[0], written)
    if len(proofs) > 1:
        first, second = proofs.values()
        raise Refusal(
            message(
                _("The dates are written in two ways, as in %(first)s and %(second)s."),
                first=first,
                second=second,
            ),
            _("Export the file again, or write them all as year-month-day."),
        )
    return next(iter(proofs), None)


def question_about(dates: Iterable[str]) -> DateQuestion | None:
    """About the first that could mean two days."""
    for written in dates:
        one, other = day_of(written, DateOrder.DAY_FIRST), day_of(written, DateOrder.MONTH_FIRST)
        if one and other and one != other:
            return DateQuestion(written=written, if_day_first=one, if_month_first=other)
    return None


@functools.cache
def _months() -> dict[str, int]:
    return {
        spelt: number
        for language in MONTH_LANGUAGES
        for names in (
            get_month_names("wide", locale=language),
            get_month_names("abbreviated", locale=language),
        )
        for number, name in names.items()
        for spelt in [name.casefold().rstrip(".")]
    }
