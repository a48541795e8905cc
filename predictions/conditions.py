"""The latest evidence on each of the five conditions. One that no test has shown is "not assessed"."""

from typing import Any

from accounts.models import User
from predictions import kinds
from predictions.models import Record, State

LOOKED_AT = 5  # of each kind: the very latest may be unable to say, as a rough scan is


def latest_evidence(patient: User) -> list[dict[str, Any]]:
    """From the latest of each kind of test, so that a clear ECG never hides what an MRI found."""
    finished = Record.objects.history_of(patient).listed().filter(state=State.DONE)
    found: dict[kinds.Condition, dict[str, dict[str, Any]]] = {condition: {} for condition in kinds.Condition}
    for kind in (kind for kind in kinds.registered.values() if kind.conditions):
        for record in finished.filter(kind=kind.name)[:LOOKED_AT]:
            for condition, words in kind.evidence(record).items():
                found[condition].setdefault(kind.name, {"words": words, "record": record})
    return [{"label": condition.label, "tests": list(tests.values())} for condition, tests in found.items()]
