"""The CSV or workbook that a cuff's or a scale's app exports: a row for each reading."""

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, time, timedelta, timezone, tzinfo
from pathlib import Path
from typing import NamedTuple
from zoneinfo import ZoneInfo

from ml.inputs.catalogue import INPUTS, QUANTITIES
from ml.inputs.fields import plain, without_accents
from ml.readers import dates
from ml.readers.dates import DateOrder, DateQuestion, Precision, When
from ml.readers.health_records import limits
from ml.readers.health_records.collector import MORE_THAN_ONE_PERSON, PRESSURES, Collector, Sitting
from ml.readers.health_records.history import Reason
from ml.refusal import Refusal
from ml.spreadsheets import headers, sheets
from ml.spreadsheets.cells import Reader

APP_HEADERS = {
    "systolic_bp": (
        "sys",
        "systole",
        "systolic pressure",
        "systolisch",
        "systolique",
        "systoliskt",
        *("sis", "sistólica", "presión sistólica", "presión arterial sistólica", "tensión sistólica"),
    ),
    "diastolic_bp": (
        *("dia", "diastole", "diastolic pressure", "diastolisch", "diastolique", "diastoliskt"),
        *("diastólica", "presión diastólica", "presión arterial diastólica", "tensión diastólica"),
    ),
    "pulse": (
        "pul",
        "pr",
        "hr",
        "pulse rate",
        "puls",
        "pouls",
        "pulso",
        "pulsaciones",
        "frecuencia cardíaca",
    ),
    "weight_kg": ("body weight", "gewicht", "poids", "peso", "peso corporal"),
}
MEASURES = {
    name: replace(QUANTITIES[name], aliases=(*QUANTITIES[name].aliases, *more, *map(without_accents, more)))
    for name, more in APP_HEADERS.items()
}
TIME_HEADER = re.compile(
    r"(measurement|reading)?(date|datum|fecha|data|day|time|timestamp|zeit|uhrzeit|heure|hora|tijd|tid)"
    r"((and)?time|y?hora)?(taken|measured|de(la)?(medici[oó]n|medida|lectura|toma))?"
)
ZONE_HEADERS = ("timezone", "zonahoraria")
PERSON_HEADERS = (
    "user",
    "username",
    "name",
    "patient",
    "patientid",
    "patientname",
    "usuario",
    "nombre",
    "paciente",
)
CLOCK = re.compile(r"(\d\d?)[:.h](\d\d)(?:[:.](\d\d)(?:\.\d+)?)?\s*(?:([ap])\.? ?m\b\.?)?", re.IGNORECASE)
OFFSET = re.compile(r"(?:Z|UTC|GMT)|(?:UTC|GMT)?([+-])(\d\d?):?(\d\d)?")


class Stamp(NamedTuple):
    """A row's time, as written."""

    day: str
    rest: str
    zone: str


def find(path: Path) -> list[sheets.Sheet]:
    """Those that date a blood pressure or a weight. A list of people, with their ages, is not one."""
    found = sheets.find(
        path, lambda cells: len(headers.recognise(cells, MEASURES)) + len(_time_columns(cells))
    )
    return [sheet for sheet in found if _is_a_diary(sheet.header)]


def _is_a_diary(header: list[str]) -> bool:
    names = {column.declared.name for column in headers.recognise(header, INPUTS | MEASURES)}
    has_readings = names.issuperset(PRESSURES) or "weight_kg" in names
    return has_readings and bool(_time_columns(header)) and not names.issuperset(("age", "sex"))


def _time_columns(header: Sequence[str]) -> list[int]:
    return [
        index for index, text in enumerate(header) if TIME_HEADER.fullmatch(plain(text.partition("(")[0]))
    ]


def read(path: Path, found: Collector, answer: DateOrder | None) -> DateQuestion | None:
    """Adds nothing if there is a question. The answer counts only where the file's own dates leave it open."""
    diaries = [Diary(sheet) for sheet in find(path)]
    days = [stamp.day for diary in diaries for stamp in diary.stamps if stamp.day]
    order = dates.proved_order(days) or answer
    if order is None and (question := dates.question_about(days)):
        return question
    for place, diary in enumerate(diaries):
        diary.add_to(found, place, order or DateOrder.DAY_FIRST)  # with no question, both orders agree
    return None


class Diary:
    def __init__(self, sheet: sheets.Sheet) -> None:
        self.header = sheet.header
        self.columns = headers.recognise(self.header, MEASURES)
        headers.check(self.columns)
        self.rows = []
        for _, cells in sheet.body():
            self.rows.append(cells + [""] * (len(self.header) - len(cells)))
            limits.check_count(len(self.rows))
        names = [plain(text) for text in self.header]
        for index in (index for index, name in enumerate(names) if name in PERSON_HEADERS):
            if len({plain(row[index]) for row in self.rows} - {"", names[index]}) > 1:
                raise Refusal(MORE_THAN_ONE_PERSON)
        self.times = _time_columns(self.header)
        self.zones = [index for index, name in enumerate(names) if name in ZONE_HEADERS]
        self.stamps = [self._stamp(row) for row in self.rows]

    def _stamp(self, row: list[str]) -> Stamp:
        # A workbook gives a day as its midnight, and a time of day as one on the eve of 1900.
        cells = (re.sub(r"^18\d\d-\S+| 00:00:00$", "", row[index].strip()) for index in self.times)
        text = " ".join(" ".join(cells).split())
        day = dates.DATE.search(text)
        rest = text.replace(day[0], " ") if day else ""
        return Stamp(day[0] if day else "", rest, "".join(row[index].strip() for index in self.zones))

    def add_to(self, found: Collector, place: int, order: DateOrder) -> None:
        readers = [Reader(column, set()) for column in self.columns]
        for number, (row, stamp) in enumerate(zip(self.rows, self.stamps, strict=True)):
            sitting = Sitting(_when(stamp, order), (place, number), at_home=True)
            is_shifted = any(map(str.strip, row[len(self.header) :])) and self._ends_with_a_number()
            for reader in readers:
                column, text = reader.column, row[reader.column.index]
                name, value = column.declared.name, reader[text]
                if is_shifted or text in reader.errors or text in reader.maybe_thousands:
                    found.leave_out(Reason.NO_VALUE, name=name, when=sitting.when)
                elif text in reader.faults:
                    found.leave_out(Reason.IMPOSSIBLE, name=name, when=sitting.when)
                elif column.unit and not math.isnan(value):
                    found.quantity(name, column.unit.from_standard(value), column.unit, sitting)
        used = {*self.times, *self.zones, *(column.index for column in self.columns)}
        for index, title in enumerate(self.header):
            if index not in used and (count := sum(bool(row[index].strip()) for row in self.rows)):
                found.leave_out(Reason.NOT_USED, title, count=count)

    def _ends_with_a_number(self) -> bool:
        """If so, a row with cells to spare has its numbers out of place. If not, a note has a comma in it."""
        return any(column.index == len(self.header) - 1 for column in self.columns)


def _when(stamp: Stamp, order: DateOrder) -> When | None:
    day = dates.day_of(stamp.day, order) if stamp.day else None
    if day is None:
        return None
    clock = CLOCK.search(stamp.rest)
    if clock is None:
        return When.on(day)
    hour, minute, second = (int(part or 0) for part in clock.group(1, 2, 3))
    if clock[4]:
        hour = hour % 12 + 12 * (clock[4].lower() == "p")
    try:
        zone = _zone(stamp.rest[clock.end() :].strip() or stamp.zone)
        return When(at=datetime.combine(day, time(hour, minute, second), zone), precision=Precision.TIME)
    except ValueError:
        return None


def _zone(text: str) -> tzinfo | None:
    if offset := OFFSET.fullmatch(text):
        ahead = timedelta(hours=int(offset[2] or 0), minutes=int(offset[3] or 0))
        return timezone(-ahead if offset[1] == "-" else ahead)
    with suppress(LookupError, ValueError, OSError):
        return ZoneInfo(text) if "/" in text else None
    return None
