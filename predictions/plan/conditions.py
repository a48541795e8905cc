"""The latest evidence on each of the five conditions. One that no test has shown is "not assessed"."""

from collections.abc import Iterable
from typing import Any

from accounts.models import User
from predictions.models import Record
from predictions.records import kinds

LOOKED_AT = 5  # of each kind: the very latest may be unable to say, as a rough scan is
# The ORM cannot join limited queries on SQLite, and one for each kind took a fifth of the page's time.
_NEWEST_FIRST = "ORDER BY occurred_at DESC, created_at DESC"
_LATEST_OF_A_KIND = f"""
SELECT * FROM (
    SELECT id, kind, inputs, result, occurred_at, created_at FROM predictions_record
    WHERE patient_id = %s AND kind = %s AND state = 'done' AND corrected_by_id IS NULL
    {_NEWEST_FIRST} LIMIT {LOOKED_AT}
) AS latest
"""


def latest_evidence(patient: User) -> list[dict[str, Any]]:
    """From the latest of each kind of test, so that a clear ECG never hides what an MRI found."""
    found: dict[kinds.Condition, dict[str, dict[str, Any]]] = {condition: {} for condition in kinds.Condition}
    for record in _latest_tests(patient):
        for condition, words in record.handler.evidence(record).items():
            found[condition].setdefault(record.kind, {"words": words, "record": record})
    return [{"label": condition.label, "tests": list(tests.values())} for condition, tests in found.items()]


def _latest_tests(patient: User) -> Iterable[Record]:
    names = [kind.name for kind in kinds.registered.values() if kind.conditions]
    return Record.objects.raw(
        "UNION ALL".join([_LATEST_OF_A_KIND] * len(names)) + _NEWEST_FIRST,
        [value for name in names for value in (patient.pk.hex, name)],
    )
