"""What the history needs from each kind of record. Apps register theirs at start-up."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime
from typing import TYPE_CHECKING, Any, ClassVar, Generic, TypeVar
from uuid import UUID

from django.db import models
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _
from pydantic import BaseModel

from accounts.export import HeldFile
from ml.band import Band
from ml.plan.facts import Standing, Value
from ml.stored import Stored
from predictions.models import Record, State
from predictions.records.exported import Exported

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

Inputs = TypeVar("Inputs", bound=Stored)
Result = TypeVar("Result", bound=Stored)

ROUGHLY = "roughly"  # the method of a figure that its own page gives as rough, or with a range
BAND_NAMES = {
    Band.LOW: _("Low"),
    Band.BORDERLINE: _("Borderline"),
    Band.RAISED: _("Raised"),
    Band.HIGH: _("High"),
}


class Condition(models.TextChoices):
    INFARCTION = "infarction", _("Myocardial infarction")
    CARDIOMYOPATHY = "cardiomyopathy", _("Cardiomyopathy")
    ARRHYTHMIA = "arrhythmia", _("Arrhythmia")
    CORONARY = "coronary", _("Coronary artery disease")
    VALVE = "valve", _("Valve disorder")


@dataclass(frozen=True)
class Outcome(Generic[Result]):
    """A result, and what made it."""

    result: Result
    model_version: str = ""
    model_checksum: str = ""
    band: Band | None = None


@dataclass(frozen=True)
class Question(Generic[Inputs]):
    """In place of an outcome: the patient must confirm something first, which these inputs hold."""

    inputs: Inputs


@dataclass(frozen=True)
class Statement:
    """What a record says of one entry of the catalogue. Clinicians' reviews then settle the fact's standing."""

    name: str
    value: Value
    standing: Standing = Standing.REPORTED
    at: datetime | None = None  # if not when the record occurred
    entered_at: datetime | None = None  # if not when the record was made
    unit: str = ""  # the one in which it was typed
    method: str = ""  # a chart's line breaks where this changes
    is_repeated: bool = False  # it was first entered in an earlier record, so charts draw it once


@dataclass(frozen=True)
class Series:
    """The one line that stands in a list for all of a patient's records of a kind."""

    title: str
    summary: str
    url: str


def statements(values: Mapping[str, Value], standing: Standing, **details: Any) -> list[Statement]:
    return [Statement(name, value, standing, **details) for name, value in values.items()]


class Kind(ABC, Generic[Inputs]):
    """A kind of record that is whole as soon as it is entered."""

    name: str
    label: "StrOrPromise"
    inputs_type: type[Inputs]
    template: str  # the body of the record's page, in every state
    alert_template: str = ""  # what cannot wait, above all else on that page
    has_own_advice = True  # otherwise its page always shows the plan's next step
    stylesheets: tuple[str, ...] = ()  # static paths
    scripts: tuple[str, ...] = ()  # modules. They load once, and `template` is swapped in when a job ends
    has_images = False  # a line in a list does not show them, so agreeing is never the default there
    to_mark_label: "StrOrPromise" = ""  # the work list's tag, for a kind that `awaits_marking`
    needs_review = True  # otherwise an entry awaits a clinician only while an urgent step rests on it
    comes_in_series = False  # a list of entries then shows one line for them all
    # What a clinician who disagrees can put right, by the catalogue's names, and the findings that fall with each.
    correctable: ClassVar[Mapping[str, tuple[str, ...]]] = {}

    def inputs_of(self, record: Record) -> Inputs:
        return self.inputs_type.model_validate(record.inputs)

    @abstractmethod
    def context(self, request: HttpRequest, record: Record) -> Mapping[str, Any]:
        """What `template` needs, besides `record`, `kind` and `is_own`."""

    @abstractmethod
    def summary(self, record: Record) -> str:
        """One line about a record that is done, for the history."""

    def facts(self, record: Record) -> Iterable[Statement]:
        """What it says about the person, in whatever state it is. The plan and the trends read only these."""
        return ()

    @abstractmethod
    def exported(self, record: Record) -> Iterable[Exported]:
        """What a record that is done or refused tells another health system."""

    def prefetch(self, records: list[Record]) -> None:
        """Load at once whatever a list of these records would otherwise query one by one."""

    def series(self, patient_id: UUID) -> Series | None:
        """For a kind that `comes_in_series`. None while there is only one."""
        return None

    def band(self, record: Record) -> Band | None:
        """The stored one, unless something that was learnt since changes what its result means."""
        return None if record.band is None else Band(record.band)

    def band_label(self, record: Record) -> str:
        """The band in words, for the kinds that show the patient one."""
        return ""

    def clinical_band_label(self, record: Record) -> str:
        """For a kind whose `band_label` tells the patient what to do."""
        return self.band_label(record)

    def caveats(self, record: Record) -> list[str]:
        """Why what it states may be wrong, in a patient's words."""
        return []

    def is_dated(self, record: Record) -> bool:
        """False if it stands under the day on which it was entered, for want of a date of its own."""
        return True

    def known_time(self, record: Record) -> date | None:
        """As much of `occurred_at` as is true: a datetime, the day alone, or nothing."""
        return record.occurred_at

    def awaits_marking(self, record: Record) -> bool:
        """There is no result to agree with until a clinician has made one."""
        return False

    def has_result(self, record: Record) -> bool:
        """Whether there is anything to agree or disagree with. A refused check may still have a band."""
        has_ended_well = record.state == State.DONE or (
            record.state == State.REFUSED and record.band is not None
        )
        return has_ended_well and not self.awaits_marking(record)

    def answers(self, record: Record) -> Mapping[str, str | float] | None:
        """What was typed, for the API, by the inputs' names and in their standard units."""
        return None

    def published(self, record: Record) -> BaseModel | None:
        """The API's `result` for a record that has ended. The patient may read all of it."""
        return None

    def evidence(self, record: Record) -> dict[Condition, str]:
        """What a record that is done says about each condition that it can show, for a clinician."""
        return {}

    def files(self, record: Record) -> Iterable[HeldFile]:
        """For the patient's download."""
        return ()


class ComputedKind(Kind[Inputs], Generic[Inputs, Result]):
    """A kind of record whose result is a job for a worker."""

    queue: str
    result_type: type[Result]

    def result_of(self, record: Record) -> Result:
        return self.result_type.model_validate(record.result)

    @abstractmethod
    def compute(self, record: Record) -> Outcome[Result] | Question[Inputs]:
        """Runs in a worker, perhaps more than once. Raises Refusal when the input is at fault."""

    def store(self, record: Record, outcome: Any) -> None:
        """Save what its own outcome holds besides the result, in the same transaction."""

    def ended(self, record: Record) -> None:
        """The job has ended, in any way."""

    def warm_up(self) -> None:
        """Load models, when a worker for `queue` starts."""


registered: dict[str, Kind[Any]] = {}


def register(*kinds: Kind[Any]) -> None:
    registered.update({kind.name: kind for kind in kinds})


def kind_of(record: Record) -> Kind[Any]:
    return registered[record.kind]


def prefetched(records: Iterable[Record]) -> list[Record]:
    """For any list of records that will be shown or exported."""
    records = list(records)
    for name in {record.kind for record in records}:
        registered[name].prefetch([record for record in records if record.kind == name])
    return records
