"""Who was examined: whether an upload is of one person, and which of their details can be believed."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date
from difflib import SequenceMatcher
from functools import cached_property
from typing import Literal

from anyascii import anyascii

from ml.inputs.catalogue import QUANTITIES
from ml.readers.exams import ADULT_YEARS, Subject
from ml.refusal import Refusal
from ml.wording import gettext_noop as _

MAX_SPELLINGS = 50
MIN_LIKENESS = 0.75  # one letter in four may differ
SEXES: dict[str, Literal["male", "female"]] = {"M": "male", "F": "female"}
TITLES = {"mr", "mrs", "ms", "miss", "dr", "prof"}
MAX_AGE_YEARS = 115
NEWBORN_CM, NEWBORN_KG = 40, 2  # the catalogue's lower limits are for adults


@dataclass(frozen=True)
class Identity:
    name: str
    patient_id: str
    born: date | None
    sex: str | None

    @cached_property
    def number(self) -> str:
        return re.sub(r"\W", "", self.patient_id).lstrip("0").casefold()

    @cached_property
    def words(self) -> tuple[str, ...]:
        return name_words(self.name)


class SeveralPeople(Refusal):
    """An upload is of more than one person."""


def name_words(name: str) -> tuple[str, ...]:
    """Spelt so that Müller, MUELLER and Muller are one, as are Иванов and Ivanov."""
    plain = "".join(map(_plain_letter, unicodedata.normalize("NFKC", name))).lower()
    plain = re.sub(r"(?<=[aou])e|'", "", plain)
    return tuple(word for word in re.findall(r"[^\W\d_]+|\d+", plain) if word not in TITLES)


def _plain_letter(letter: str) -> str:
    """Scripts without capitals, such as Chinese and Arabic, have no one Latin spelling, and stay as they are."""
    category = unicodedata.category(letter)
    return letter if category == "Lo" else "" if category.startswith("M") else anyascii(letter)


class OnePerson:
    """Refuses an upload as soon as it shows a second person."""

    def __init__(self) -> None:
        self.seen: set[Identity] = set()

    def check(self, identity: Identity) -> None:
        if identity in self.seen:
            return
        if len(self.seen) == MAX_SPELLINGS or not all(_same(identity, other) for other in self.seen):
            raise SeveralPeople(
                _(
                    "The upload holds scans of more than one person, going by their names, patient numbers and dates of birth."
                ),
                _("Upload only your own scan, one exam at a time."),
            )
        self.seen.add(identity)


def _same(a: Identity, b: Identity) -> bool:
    if (a.born and b.born and a.born != b.born) or (a.sex and b.sex and a.sex != b.sex):
        return False
    same_birth = a.born is not None and a.born == b.born
    shorter, longer = sorted((a.words, b.words), key=len)
    if a.number and b.number and a.number != b.number:  # two hospitals; but twins share a birthday
        return same_birth and bool(shorter) and set(shorter) <= set(longer)
    same_number = bool(a.number) and a.number == b.number
    if same_number and set(map(str.isascii, shorter)).isdisjoint(map(str.isascii, longer)):
        return True  # the names are in scripts that can't be compared
    matches = [any(are_alike(word, other) for other in longer) for word in shorter]
    if same_number and same_birth:  # a surname can change
        return any(matches)
    return all(matches) or "".join(a.words) == "".join(b.words)


def have_unlike_names(a: Identity, b: Identity) -> bool:
    return not _same(Identity(a.name, "", None, None), Identity(b.name, "", None, None))


def are_alike(a: str, b: str) -> bool:
    if a.isdigit() or b.isdigit():
        return a == b
    is_initial = min(len(a), len(b)) == 1 and a[0] == b[0]
    return is_initial or SequenceMatcher(None, a, b).ratio() >= MIN_LIKENESS


def sex_named(text: str) -> Literal["male", "female"] | None:
    return SEXES.get(text[:1].upper())


def real_birthday(born: date | None) -> date | None:
    """Anonymisers leave a day in 1900 in its place."""
    return born if born and born > date(1901, 1, 1) else None


def age_on(day: date | None, born: date | None) -> int | None:
    """In whole years, as a finer age would give the date of birth away."""
    if born and day and born < day:
        return day.year - born.year - ((day.month, day.day) < (born.month, born.day))
    return None


def plausible_subject(
    *, sex: str, age_years: int | None, height_cm: float = 0, weight_kg: float = 0
) -> Subject:
    """A value that no person has counts as unknown."""
    height, weight, bmi = (QUANTITIES[name] for name in ("height_cm", "weight_kg", "bmi"))
    height_cm, weight_kg = round(height_cm, 1), round(weight_kg, 1)
    is_child = age_years is not None and age_years < ADULT_YEARS
    has_height = (NEWBORN_CM if is_child else height.low) <= height_cm <= height.high
    has_weight = (NEWBORN_KG if is_child else weight.low) <= weight_kg <= weight.high
    if has_height and has_weight and not bmi.low <= weight_kg / (height_cm / 100) ** 2 <= bmi.high:
        has_height = has_weight = False
    return Subject(
        sex=sex_named(sex),
        age_years=float(age_years) if age_years is not None and 0 <= age_years <= MAX_AGE_YEARS else None,
        height_cm=height_cm if has_height else None,
        weight_kg=weight_kg if has_weight else None,
    )
