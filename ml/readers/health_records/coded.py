"""What FHIR and C-CDA share: observations and diagnoses that are known by their codes."""

import re
from typing import NamedTuple

from ml.inputs.catalogue import QUANTITIES
from ml.readers.dates import When
from ml.readers.health_records import codes
from ml.readers.health_records.codes import Concept, System
from ml.readers.health_records.collector import Collector, Sitting
from ml.readers.health_records.history import Reason
from ml.readers.lab_names import lab_named, unit_of

REAL_LOINC = re.compile(r"\d+-\d")


class Value(NamedTuple):
    """An observation's, of whichever kind it is."""

    number: float | None = None
    units: tuple[str, ...] = ()  # each spelling that the file gives
    is_limit: bool = False  # "over 60" is not 60
    answer: Concept = Concept()


def input_of(concept: Concept) -> str | None:
    """By its LOINC code. Some portals give a lab test no real one, and then its name must do."""
    loinc = concept.within(System.LOINC)
    if any(map(REAL_LOINC.fullmatch, loinc)):
        return next((codes.BY_LOINC[code] for code in loinc if code in codes.BY_LOINC), None)
    return lab_named(concept.text)


def is_average(concept: Concept) -> bool:
    return any(code in codes.AVERAGE_PRESSURES for code in concept.within(System.LOINC))


def add_observation(
    found: Collector, concept: Concept, value: Value, sitting: Sitting, unfit: Reason | None
) -> None:
    """`unfit` is what the file itself holds against it."""
    name = input_of(concept)
    if name is None:
        found.leave_out(Reason.NOT_USED, concept.text, when=sitting.when)
    elif unfit or value.is_limit:
        found.leave_out(unfit or Reason.NOT_EXACT, name=name, when=sitting.when)
    elif name in QUANTITIES and value.number is not None:
        unit = next(filter(None, (unit_of(name, spelt) for spelt in value.units)), None)
        found.quantity(name, value.number, unit, sitting)
    elif option := codes.answer(name, value.answer):
        found.choice(name, option, sitting.when)
    else:
        found.leave_out(Reason.NO_VALUE, name=name, when=sitting.when)


def add_diagnosis(
    found: Collector, concept: Concept, since: When | None, *, has_ended: bool, unfit: Reason | None
) -> None:
    names = codes.diagnoses(concept)
    if not names:
        found.leave_out(Reason.NOT_USED, concept.text, when=since)
    for name in names:
        if unfit or (has_ended and codes.DIAGNOSES[name].can_end):
            found.leave_out(unfit or Reason.ENDED, name=name, when=since)
        elif name == "pregnant":  # true only around its date, unlike a condition
            found.choice(name, "yes", since)
        else:
            found.condition(name, since, concept.text)
