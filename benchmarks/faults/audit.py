"""What must be true once the faults are over. It reads the database and the store, and not our own code."""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from benchmarks.faults.breakages import kill
from benchmarks.faults.senders import Ledger
from benchmarks.site import Site
from benchmarks.timing import wait_for

LONG_AGO = "2000-01-01 00:00:00"
PENDING = " UNION ALL ".join(
    f"SELECT 1 FROM {jobs} WHERE state IN ('queued', 'running')"
    for jobs in ("imaging_upload", "predictions_record", "predictions_secondopinions")
)
FILES = {"imaging_part": ["file"], "imaging_study": ["series", "masks", "viewer"]}


def breaches(site: Site, ledger: Ledger) -> list[str]:
    with suppress(TimeoutError):
        wait_for(lambda: not site.sql(PENDING), "the jobs to end", 180)
    _let_time_pass(site)
    return [*ledger.unclear, *_forms(site, ledger), *_scans(site, ledger), *_files(site)]


def _let_time_pass(site: Site) -> None:
    """Abandoned uploads and loose files go after a while, and a worker tidies when it starts."""
    site.sql("UPDATE imaging_upload SET touched_at = ?", LONG_AGO)
    site.sql("UPDATE predictions_loosefile SET due_at = ?", LONG_AGO)
    kill([site.worker("scans")])
    left = "SELECT 1 FROM predictions_loosefile UNION ALL SELECT 1 FROM imaging_upload WHERE size > 0"
    with suppress(TimeoutError):
        wait_for(lambda: not site.sql(left) and not _scratch(site), "the tidying", 40)


def _forms(site: Site, ledger: Ledger) -> Iterator[str]:
    saved: Counter[tuple[float, float]] = Counter()
    for inputs, result, state, opinions in site.sql(
        "SELECT record.inputs, record.result, record.state, opinions.state FROM predictions_record record "
        "LEFT JOIN predictions_secondopinions opinions ON opinions.record_id = record.id WHERE kind = 'form'"
    ):
        answers, model = _parsed(inputs)["answers"], _parsed(result).get("heart_death")
        saved[answers["height_cm"], answers["weight_kg"]] += 1
        if state != "done" or not model:
            yield f"A form ended as {state}, without the model's result"
        elif model["value"] is not None and opinions != "done":
            yield f"A form's second opinions are {opinions}"
    for body, accepted in ledger.forms.items():
        if saved[body] not in ((1,) if accepted else (0, 1)):  # an answer can be lost on its way back
            yield f"The form {body} was saved {saved[body]} times"


def _scans(site: Site, ledger: Ledger) -> Iterator[str]:
    states = dict(site.sql("SELECT id, state FROM predictions_record WHERE kind != 'form'"))
    whole = {record for (record,) in site.sql("SELECT record_id FROM imaging_study WHERE viewer != ''")}
    for record in {*ledger.scans, *states}:
        if states.get(record) != "done" or record not in whole:
            yield f"The scan {record} is {states.get(record)}, and its images are {'' if record in whole else 'not '}kept"
    if len(states) > ledger.scans_sent:
        yield f"{ledger.scans_sent} scans became {len(states)} records"


def _files(site: Site) -> Iterator[str]:
    rows = (
        row for table, names in FILES.items() for row in site.sql(f"SELECT {', '.join(names)} FROM {table}")
    )
    held, stored = {file for row in rows for file in row if file}, set(site.stored_files())
    yield from (f"{file} is orphaned" for file in stored - held)
    yield from (f"{file} is missing" for file in held - stored)
    yield from (f"{file} is a raw upload" for file in stored if file.startswith("uploads/"))
    yield from (f"{path} is left in scratch" for path in _scratch(site))


def _scratch(site: Site) -> list[str]:
    return [path.name for path in site.data.parent.glob("*/tmp/*")]


def _parsed(value: Any) -> Any:
    return json.loads(value) if isinstance(value, str) else value
