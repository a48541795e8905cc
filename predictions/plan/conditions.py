"""The latest evidence on each of the five conditions. One that no test has shown is "not assessed"."""

from dataclasses import dataclass

from django.db.models import Q

from accounts.models import User
from predictions.models import Record, State
from predictions.records import kinds, timeline

LOOKED_AT = 5  # of each kind: the very latest may be unable to say, as a rough scan is


@dataclass(frozen=True)
class Evidence:
    words: str
    record: Record
    title: str


@dataclass(frozen=True)
class Assessed:
    label: str
    tests: list[Evidence]


def latest_evidence(patient: User) -> list[Assessed]:
    """From the latest of each kind of test, so that a clear ECG never hides what an MRI found."""
    found: dict[kinds.Condition, dict[str, Evidence]] = {condition: {} for condition in kinds.Condition}
    for record in _latest_tests(patient):
        for condition, words in kinds.kind_of(record).evidence(record).items():
            found[condition].setdefault(record.kind, Evidence(words, record, timeline.title_of(record)))
    return [Assessed(str(condition.label), list(tests.values())) for condition, tests in found.items()]


def _latest_tests(patient: User) -> list[Record]:
    history = Record.objects.history_of(patient)
    latest = Q()
    for kind in kinds.registered.values():
        if kind.conditions:
            latest |= Q(pk__in=history.filter(kind=kind.name, state=State.DONE).values("pk")[:LOOKED_AT])
    return kinds.prefetched(Record.objects.filter(latest).order_by("-occurred_at", "-created_at"))
