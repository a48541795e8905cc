"""Who was scanned: whether an upload is of one person, and what its tags say of them."""

import re
import unicodedata
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from difflib import SequenceMatcher
from typing import Literal

from ml.readers.dicom.tags import Tags, day, number
from ml.readers.exams import Subject
from ml.refusal import Refusal

IDENTITY_TAGS = ("name", "patient_id", "birth_date", "sex")
MAX_SPELLINGS = 50
MIN_LIKENESS = 0.75  # one letter in four may differ
SEXES: dict[str, Literal["male", "female"]] = {"M": "male", "F": "female"}
UNITS_PER_YEAR = {"Y": 1, "M": 12, "W": 52, "D": 365}
TITLES = {"mr", "mrs", "ms", "miss", "dr", "prof"}


class OnePerson:
    """Refuses an upload as soon as it shows a second person."""

    def __init__(self) -> None:
        self.seen: dict[tuple[str, ...], _Identity] = {}

    def check(self, tags: Tags) -> None:
        key = tuple(tags.get(name, "") for name in IDENTITY_TAGS)
        if key in self.seen:
            return
        name, patient_id, birth_date, sex = key
        record = re.sub(r"\W", "", patient_id).lstrip("0").casefold()
        identity = _Identity(_name_parts(name), record, day(birth_date), SEXES.get(sex[:1].upper()))
        if len(self.seen) == MAX_SPELLINGS or not all(_same(identity, other) for other in self.seen.values()):
            raise Refusal(
                "The upload holds scans of more than one person, going by their names, patient numbers and "
                "dates of birth. Upload only your own scan, one exam at a time."
            )
        self.seen[key] = identity


@dataclass(frozen=True)
class _Identity:
    name: tuple[str, ...]
    record: str
    born: date | None
    sex: str | None


def _same(a: _Identity, b: _Identity) -> bool:
    if (a.born and b.born and a.born != b.born) or (a.sex and b.sex and a.sex != b.sex):
        return False
    same_birth = a.born is not None and a.born == b.born
    shorter, longer = sorted((a.name, b.name), key=len)
    if a.record and b.record and a.record != b.record:  # two hospitals; but twins share a birthday
        return same_birth and bool(shorter) and set(shorter) <= set(longer)
    matches = [any(_alike(part, other) for other in longer) for part in shorter]
    if a.record and a.record == b.record and same_birth:  # a surname can change
        return any(matches) or not matches
    return all(matches) or "".join(a.name) == "".join(b.name)


def _alike(a: str, b: str) -> bool:
    if a.isdigit() or b.isdigit():
        return a == b
    is_initial = min(len(a), len(b)) == 1 and a[0] == b[0]
    return is_initial or SequenceMatcher(None, a, b).ratio() >= MIN_LIKENESS


def _name_parts(name: str) -> tuple[str, ...]:
    """The name's words in plain Latin letters, so that Müller, MUELLER and Muller are one."""
    with suppress(UnicodeError):
        name = name.encode("latin-1").decode()
    plain = unicodedata.normalize("NFKD", name.casefold()).encode("ascii", "ignore").decode()
    plain = re.sub(r"(?<=[aou])e|'", "", plain)
    return tuple(part for part in re.findall(r"[a-z]+|\d+", plain) if part not in TITLES)


def exam_date(tags: Tags) -> date | None:
    names = ("study_date", "series_date", "acquisition_date", "acquisition_datetime")
    days = (day(tags.get(name, "")) for name in names)
    # Digital exams are no older than 1980, and a scanner's time zone can be a day ahead of ours.
    return next(
        (when for when in days if when and when.year >= 1980 and (when - date.today()).days <= 1), None
    )


def subject(tags: Tags) -> Subject:
    """Sex, age and body size. A value that no person has counts as unknown."""
    height = number(tags.get("height")) or 0
    height_cm = round(
        height * 100 if height < 3 else height, 1
    )  # metres by the standard, yet often typed in cm
    weight_kg = round(number(tags.get("weight")) or 0, 1)
    age = _age(tags)
    least_cm, least_kg = (40, 2) if age is not None and age < 18 else (100, 25)
    has_height, has_weight = least_cm <= height_cm <= 250, least_kg <= weight_kg <= 350
    if has_height and has_weight and not 10 <= weight_kg / (height_cm / 100) ** 2 <= 90:
        has_height = has_weight = False
    return Subject(
        sex=SEXES.get(tags.get("sex", "")[:1].upper()),
        age_years=age,
        height_cm=height_cm if has_height else None,
        weight_kg=weight_kg if has_weight else None,
    )


def _age(tags: Tags) -> float | None:
    """In whole years, as a finer age would give the date of birth away."""
    stated = re.fullmatch(r"(\d{1,3}) ?([YMWD]?)", tags.get("age", "").upper())
    born, scanned = day(tags.get("birth_date", "")), exam_date(tags)
    if stated and int(stated[1]) > 0:  # anonymisers write 000Y
        years = int(stated[1]) // UNITS_PER_YEAR[stated[2] or "Y"]
    elif born and scanned and born < scanned:
        years = scanned.year - born.year - ((scanned.month, scanned.day) < (born.month, born.day))
    else:
        return None
    return float(years) if years <= 115 else None
