"""What the history needs from each kind of record. Higher apps register theirs at start-up."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from typing import IO, TYPE_CHECKING, Any

from django.db import models
from django.http import HttpRequest
from django.utils.translation import gettext_lazy as _

from ml.band import Band

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise

    from predictions.models import Record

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
class Outcome:
    result: dict[str, Any]
    model_version: str
    model_checksum: str
    band: Band | None = None  # orders the clinician's work list

    def as_fields(self) -> dict[str, Any]:
        return {name: value for name, value in vars(self).items() if value is not None}


class Kind(ABC):
    name: str
    label: "StrOrPromise"
    queue: str
    template: str  # the body of the record's page, in every state
    stylesheets: tuple[str, ...] = ()  # static paths
    scripts: tuple[str, ...] = ()  # these load once, and `template` is swapped in when the job ends
    printed: tuple[str, ...] = ()  # the keys of the result that leave the site
    conditions: tuple[Condition, ...] = ()  # those that this kind of test can show

    @abstractmethod
    def compute(self, record: "Record") -> Outcome:
        """Runs in a worker, perhaps more than once. Raises Refusal when the input is at fault."""

    @abstractmethod
    def context(self, request: HttpRequest, record: "Record") -> dict[str, Any]:
        """What `template` needs, besides `record` and `is_own`."""

    @abstractmethod
    def summary(self, record: "Record") -> str:
        """One line about a finished record, for the history. Makes no query."""

    def band_label(self, record: "Record") -> str:
        """The band in words, for the kinds that show the patient one."""
        return ""

    def awaits_marking(self, record: "Record") -> bool:
        """There is no result to agree with until a clinician has made one."""
        return False

    def published(self, record: "Record") -> dict[str, Any]:
        """A finished record's result, for the API and FHIR. The patient may read all of it."""
        return {key: record.result[key] for key in self.printed if key in record.result}

    def evidence(self, record: "Record") -> dict[Condition, str]:
        """What a finished record says about each of `conditions`, for a clinician."""
        return {}

    def files(self, record: "Record") -> Iterator[tuple[str, IO[bytes]]]:
        """The stored files, by name and opened one at a time, for the patient's download."""
        return iter(())

    def warm_up(self) -> None:  # noqa: B027
        """Load models, when a worker for `queue` starts."""

    def ended(self, record: "Record") -> None:  # noqa: B027
        """The record has reached done, refused or failed."""

    def tidy(self) -> None:  # noqa: B027
        """Remove what has expired. A worker for `queue` calls it every minute."""


registered: dict[str, Kind] = {}


def register(kind: Kind) -> None:
    registered[kind.name] = kind
