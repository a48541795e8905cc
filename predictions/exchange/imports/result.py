"""What an import's preview and its record store."""

from datetime import date

from django.utils.translation import gettext_lazy as _

from ml.readers.dates import DateQuestion
from ml.readers.health_records.history import LeftOut, Person
from ml.stored import Stored

ABOUT_THE_PERSON = ("age", "sex")  # these values are no observations, and have no date of their own
SOURCES = {  # by the file's format
    "cuff": _("a cuff or scale app"),
    "apple_health": _("Apple Health"),
    "fhir": _("a patient portal’s file"),
    "ccda": _("a patient portal’s document"),
}


class Day(Stored):
    on: date  # where the patient lives
    precision: str  # empty if the value has no date


class NewestValue(Stored):
    """As in `ImportedValue`."""

    number: float | None
    diastolic: float | None
    choice: str
    unit: str
    is_average: bool


class Series(Stored):
    """All the new values of one thing. It holds no words, as a worker doesn't know its reader's language."""

    name: str  # of its fact
    at_home: bool
    count: int
    first: Day
    last: Day
    newest: NewestValue
    is_outdated: bool  # the history has something newer, which goes on standing


class ListedMedicine(Stored):
    in_full: str
    started_on: date | None
    is_stopped: bool


class Preview(Stored):
    person: Person
    may_be_someone_else: bool
    has_missing_pages: bool
    question: DateQuestion | None  # to which this is one answer
    series: tuple[Series, ...]
    medicines: tuple[ListedMedicine, ...]
    already_held: int
    left_out: tuple[LeftOut, ...]

    @property
    def adds_anything(self) -> bool:
        return bool(self.series or self.medicines)


class ImportInputs(Stored):
    """The values are rows of `ImportedValue`. Home readings and medicines are records that are part of this one."""

    source: str
    value_count: int
    home_reading_count: int
    medicine_count: int
    has_missing_pages: bool
