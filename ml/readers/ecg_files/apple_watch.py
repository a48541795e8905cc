"""A strip as Apple Health exports it: `key,value` lines, then a sample a line.

The keys are in the phone's language, so a line is known by its value and its place:

    Name, Date of Birth, Recorded Date, Classification, Symptoms, Software Version, Device, Sample Rate, Lead, Unit
"""

import re
import unicodedata
from dataclasses import dataclass, replace
from datetime import date, datetime

import numpy as np

from ml.readers import dates, leads, people
from ml.readers.ecg_files.days import certain_day
from ml.readers.exams import MachineReading, Recording, is_exam_date
from ml.refusal import Refusal
from ml.text_encoding import encoding_of
from ml.wording import gettext_noop as _
from ml.wording import message

MAX_HEADER_LINES = 40
AGAIN = _("Export it again from the Health app, and upload the file as you get it.")
# The word for hertz in each of the phone's languages, as the Unicode CLDR has it.
HERTZ = r"hz|her[ct]\w*|гц|[гх]ерц\w*|χερτζ|הרץ|هرتز|हर्ट्ज़|เฮิรตซ์|ヘルツ|헤르츠|赫[兹茲]?"
RATE = re.compile(rf"(\d{{1,5}}(?:[.,]\d+)?) ?(?:de )?(?:{HERTZ})", re.IGNORECASE)
UNIT = re.compile("[μumn]?V|мк?В", re.IGNORECASE)
CYRILLIC_UNITS = {"мкв": "uV", "мв": "mV"}
LEAD = re.compile(r"(?<![A-Za-z\d])(I{1,3}|D[I1-3]{1,3}|[aA]V[RLF]|V\d)(?![A-Za-z\d])")
KEY_AND_VALUE = re.compile(r"([^,;\t]*)[,;\t](.*)")
SAMPLE = re.compile(r"[-+]?\d[\d.,]*([eE][-+]?\d+)?")
PADDING = ' \t",;'  # which a spreadsheet adds
# Other ways to write a minus, a decimal mark and a group of thousands, and marks of the writing's direction.
PLAIN_SIGNS = {"−": "-", "٫": ".", "٬": "", "’": "", "\u202f": "", "\u200e": "", "\u200f": "", "\u061c": ""}


@dataclass(frozen=True)
class Header:
    values: list[str]  # without their keys
    length: int  # in lines, with the empty ones

    def place_of(self, pattern: re.Pattern[str]) -> int | None:
        return next((place for place, value in enumerate(self.values) if pattern.fullmatch(value)), None)


def is_strip(head: bytes) -> bool:
    """One that has lost its rate or its unit still counts, so that its refusal can say so."""
    lines = _lines(head)[: MAX_HEADER_LINES + 1]
    header = _header(lines)
    stated = [header.place_of(pattern) is not None for pattern in (RATE, UNIT)]
    return all(stated) or (any(stated) and len(header.values) > 2 and header.length < len(lines) - 1)


def read_strip(content: bytes) -> tuple[Recording, people.Identity]:
    lines = _lines(content)
    header = _header(lines)
    values, rate_at, unit_at = header.values, header.place_of(RATE), header.place_of(UNIT)
    if rate_at is None or unit_at is None:
        raise Refusal(
            _("The strip doesn't say how fast it was recorded.")
            if rate_at is None
            else _("The strip doesn't say how large its waves are."),
            AGAIN,
        )
    hertz = float(RATE.sub(r"\1", values[rate_at]).replace(",", "."))
    label = LEAD.search(" ".join(values[rate_at + 1 :]))
    unit = CYRILLIC_UNITS.get(values[unit_at].lower(), values[unit_at])
    channel = leads.Channel(
        leads.lead_named(label[1] if label else "ECG"), unit, _samples(lines, header.length)
    )
    return _with_details(leads.recording([channel], hertz), values[:rate_at])


def _lines(content: bytes) -> list[str]:
    text = unicodedata.normalize("NFC", content.decode(encoding_of(content) or "ascii", "replace"))
    for sign, plain in PLAIN_SIGNS.items():
        text = text.replace(sign, plain)
    return text.splitlines()


def _header(lines: list[str]) -> Header:
    values: list[str] = []
    for number, line in enumerate(lines[:MAX_HEADER_LINES]):
        if SAMPLE.fullmatch(line.strip(PADDING)):
            return Header(values, number)
        if (pair := KEY_AND_VALUE.match(line)) and pair[1].strip(PADDING):
            values.append(unicodedata.normalize("NFKC", pair[2]).strip(PADDING))
    return Header(values, min(len(lines), MAX_HEADER_LINES))


def _samples(lines: list[str], first: int) -> np.ndarray:
    written = [cell for line in lines[first:] if (cell := line.strip(PADDING))]
    if not written:
        raise Refusal(_("The strip holds no trace."), AGAIN)
    text = "\n".join(written)
    decimal, thousands = sorted(".,", key=text.count, reverse=True)
    # Among whole numbers, 1,250 could be either.
    if 0 < text.count(decimal) < len(written) / 2 and not re.search(r"[.,](?!\d{3}\b)", text):
        raise Refusal(_("We can't tell whether the strip's numbers have decimals or thousands."), AGAIN)
    if thousands in text:
        text = re.sub(rf"(?<=\d)[{thousands}](?=\d{{3}}\b)", "", text)
    try:
        return np.array(text.replace("\xa0", "").replace(decimal, ".").split("\n"), float)
    except ValueError as error:
        wrong = (n for n, line in enumerate(lines, 1) if n > first and not _is_sample(line, decimal))
        raise Refusal(
            message(_("Line %(line)s of the strip is not a number."), line=next(wrong, len(lines))), AGAIN
        ) from error


def _is_sample(line: str, decimal: str) -> bool:
    return bool(re.fullmatch(rf"([-+]?\d+([{decimal}]\d*)?)?", line.strip(PADDING)))


def _with_details(strip: Recording, values: list[str]) -> tuple[Recording, people.Identity]:
    """The time of the recording is the one value with a clock. The person precedes it, and the verdict follows."""
    timed = ((place, taken) for place, value in enumerate(values) if (taken := _moment(value)))
    place, taken = next(timed, (min(2, len(values)), None))
    name = next((value for value in values[:place][-2:][:1] if not dates.DATE.search(value)), "")
    born = _birthday(values[place - 1]) if place else None
    if taken:
        verdict = [value for value in values[place + 1 : place + 2] if re.search(r"[^\W\d]{2}", value)]
        strip = replace(strip, machine=MachineReading(statements=tuple(verdict)))
    if taken and is_exam_date(taken.date()):
        subject = people.plausible_subject(sex="", age_years=people.age_on(taken.date(), born))
        strip = replace(strip, subject=subject, exam_date=taken.date(), exam_time=taken.time())
    return strip, people.Identity(name, "", born, None)


def _moment(value: str) -> datetime | None:
    """On the phone's clock, as in `2024-05-01 07:30:12 +0200`."""
    clock = re.match(r"\d{4}-\d\d-\d\d[ T]\d\d:\d\d(:\d\d)?", value)
    when = dates.from_iso(clock[0]) if clock else None
    return when.at if when else None


def _birthday(value: str) -> date | None:
    """Unknown where the day and the month could be either way round."""
    written = dates.DATE.search(re.sub(r"\s*[年月년월]\s*", "-", value.replace(" de ", " ")))
    return people.real_birthday(certain_day(written[0])) if written else None
