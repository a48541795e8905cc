"""The terms in which a kind of record says what it tells other health systems. `exchange` writes them out."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from enum import StrEnum

LOINC = "http://loinc.org"
SNOMED = "http://snomed.info/sct"


class Category(StrEnum):
    """As FHIR names them."""

    VITAL_SIGNS = "vital-signs"
    LABORATORY = "laboratory"
    SOCIAL_HISTORY = "social-history"
    SURVEY = "survey"
    IMAGING = "imaging"
    PROCEDURE = "procedure"


@dataclass(frozen=True)
class Concept:
    label: str
    code: str = ""
    system: str = LOINC


@dataclass(frozen=True)
class Amount:
    value: float
    unit: str  # in UCUM
    at_least: bool = False  # the true value may be higher


@dataclass(frozen=True)
class Component:
    what: Concept
    value: Amount | None  # None if it is unknown


@dataclass(frozen=True)
class Observation:
    """Equal ones are written once, however many records give them."""

    category: Category
    when: date | None  # a datetime where the time is known, and None where not even the day is
    what: Concept
    value: Amount | Concept | None = None
    components: tuple[Component, ...] = ()
    method: str = ""


@dataclass(frozen=True)
class Report:
    """A test. Clinicians' reviews are added to its conclusion."""

    conclusion: Sequence[str]
    observations: Sequence[Observation] = ()
    is_by_clinician: bool = False  # otherwise it is preliminary until one agrees


@dataclass(frozen=True)
class Prediction:
    outcome: str
    risk: float  # from 0 to 1
    from_age: float
    years: int
    rationale: str


@dataclass(frozen=True)
class RiskAssessment:
    """Clinicians' reviews are added to its notes."""

    method: str
    basis: Sequence[Observation]
    predictions: Sequence[Prediction]
    next_step: str
    notes: Sequence[str]


@dataclass(frozen=True)
class MedicineTaken:
    name: str
    dose: str
    started_on: date | None
    stopped_on: date | None
    is_stopped: bool


Exported = Observation | Report | RiskAssessment | MedicineTaken
