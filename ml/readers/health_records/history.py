"""What a file says about one person, in the same types whatever its format."""

from datetime import date
from enum import StrEnum

from ml.readers.dates import When
from ml.stored import Stored
from ml.wording import gettext_noop as _


class Person(Stored):
    name: str = ""
    born: date | None = None
    sex: str | None = None  # an option of the catalogue's; at birth, where the file tells the two apart


class Reading(Stored):
    name: str  # in the catalogue
    value: float | str  # in the standard unit, or a choice's option
    unit: str = (
        ""  # the label of the catalogue's unit to show it in: the file's own, where the form offers it
    )
    when: When
    at_home: bool = False  # False also where the file does not say


class PressureReading(Stored):
    systolic_bp: float
    diastolic_bp: float
    pulse: float | None = None
    when: When  # for an average, the end of its period
    at_home: bool = False  # False also where the file does not say
    is_average: bool = False


class Condition(Stored):
    name: str  # a question of the catalogue's, to which the answer is yes
    since: When | None  # the earliest date that the file gives for it
    as_written: str


class Medicine(Stored):
    name: str
    dose: str = ""
    started: When | None = None
    stopped: When | None = None
    is_taken: bool | None = None  # None where the file does not say. It may be stopped on no stated date.


class Reason(StrEnum):
    NOT_USED = "not_used"
    NO_VALUE = "no_value"
    NO_NAME = "no_name"
    NOT_EXACT = "not_exact"
    UNKNOWN_UNIT = "unknown_unit"
    IMPOSSIBLE = "impossible"
    NO_DATE = "no_date"
    UNPAIRED = "unpaired"
    NOT_AT_REST = "not_at_rest"
    OTHER_FORMULA = "other_formula"
    WITHDRAWN = "withdrawn"
    ENDED = "ended"
    SOMEONE_ELSE = "someone_else"
    REPEATED = "repeated"
    NOT_FROM_A_FILE = "not_from_a_file"
    TOO_MANY_MEDICINES = "too_many_medicines"
    LISTED_OTHERWISE = "listed_otherwise"
    LIST_IS_FULL = "list_is_full"

    @property
    def sentence(self) -> str:
        return _SENTENCES[self]


_SENTENCES = {
    Reason.NOT_USED: _("We do not use this, or do not know its code."),
    Reason.NO_VALUE: _("It has no value that we can read."),
    Reason.NO_NAME: _("It is a medicine with no name that we can read."),
    Reason.NOT_EXACT: _("It is given as a limit, such as “over 60”, and not as a value."),
    Reason.UNKNOWN_UNIT: _("Its unit is missing, or is not one that we know."),
    Reason.IMPOSSIBLE: _("The value is not a possible one."),
    Reason.NO_DATE: _("It has no date, or one that is not possible."),
    Reason.UNPAIRED: _("We could not tell which top and bottom numbers go together."),
    Reason.NOT_AT_REST: _("It was not taken with a cuff or marked as a resting pulse."),
    Reason.OTHER_FORMULA: _("The same test is given by another formula. We kept the lower result."),
    Reason.WITHDRAWN: _("The file marks it as a mistake, as ruled out or as not confirmed."),
    Reason.ENDED: _("It has ended."),
    Reason.SOMEONE_ELSE: _("It is about someone or something else."),
    Reason.REPEATED: _("It is in the file more than once. We kept one."),
    Reason.NOT_FROM_A_FILE: _("We never take “not pregnant” from a file. A heart check asks about that."),
    Reason.TOO_MANY_MEDICINES: _(
        "The file lists too many medicines. We kept those still taken, and the newest."
    ),
    Reason.LISTED_OTHERWISE: _(
        "The file and the list of medicines differ over its dose, or over whether it has been stopped. "
        "The list stays as it is, so check it."
    ),
    Reason.LIST_IS_FULL: _("The list of medicines is full. Delete some old entries first."),
}


class LeftOut(Stored):
    reason: Reason
    name: str = ""  # in the catalogue, where it is something that we would have used
    what: str  # that entry's label, or else the file's own words; empty for repeats, and past too many kinds to name
    count: int
    latest: date | None = None  # so that a page can say when something newer was left out


class History(Stored):
    """Readings and pressures run from the oldest to the newest."""

    person: Person = Person()
    readings: tuple[Reading, ...] = ()
    pressures: tuple[PressureReading, ...] = ()
    conditions: tuple[Condition, ...] = ()
    medicines: tuple[Medicine, ...] = ()
    left_out: tuple[LeftOut, ...] = ()
    has_missing_pages: bool = False  # the file is one page of a portal's answer, and links to the next

    @property
    def is_empty(self) -> bool:
        return not (self.readings or self.pressures or self.conditions or self.medicines)
