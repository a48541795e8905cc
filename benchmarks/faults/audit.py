"""What must be true once the faults are over. It reads the database, the store and the mailbox.

Only what is derived is checked with our own code, by deriving it again.
"""

import json
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any

from benchmarks.faults import inputs
from benchmarks.faults.breakages import kill
from benchmarks.faults.ledger import Ledger, Told
from benchmarks.faults.mail import Reminder
from benchmarks.faults.stage import LONG_AGO, run_inside
from benchmarks.site import Site
from benchmarks.timing import wait_for

JOBS = ("imaging_upload", "predictions_record", "predictions_secondopinions", "predictions_import")
PENDING = " UNION ALL ".join(f"SELECT 1 FROM {jobs} WHERE state IN ('queued', 'running')" for jobs in JOBS)
FILES = {"imaging_part": ["file"], "imaging_study": ["series", "masks", "viewer"]}


def let_the_site_settle(site: Site) -> None:
    """Abandoned uploads, loose files and a dead worker's claims go after a while. A worker tidies when it starts."""
    with suppress(TimeoutError):
        wait_for(lambda: not site.sql(PENDING), "the jobs to end", 180)
        unclaimed = "SELECT 1 FROM predictions_reminders WHERE last_sent_on IS NULL AND claimed_until < ?"
        wait_for(lambda: not site.sql(unclaimed, str(datetime.now(UTC))), "the reminders", 120)
    site.sql("UPDATE imaging_upload SET touched_at = ?", LONG_AGO)
    site.sql("UPDATE predictions_loosefile SET due_at = ?", LONG_AGO)
    kill([site.worker("scans")])
    site.sql("UPDATE predictions_reminders SET claimed_until = ?", LONG_AGO)
    left = (
        "SELECT 1 FROM predictions_loosefile UNION ALL SELECT 1 FROM imaging_upload WHERE size > 0 "
        "UNION ALL SELECT 1 FROM predictions_reminders WHERE last_sent_on IS NULL"
    )
    with suppress(TimeoutError):
        wait_for(lambda: not site.sql(left) and not _scratch(site), "the tidying", 40)


def of_tables(site: Site, ledger: Ledger) -> list[str]:
    audits = (_forms, _readings, _imports, _signings, _scans)
    return [*(breach for audit in audits for breach in audit(site, ledger)), *_files(site)]


def of_reminders(arrived: list[Reminder], ledger: Ledger, cuts: int) -> Iterator[str]:
    """A sender that is cut off cannot know whether its email was taken. Only then may one come again."""
    for address in ledger.reminded:
        copies = [each for each in arrived if each.address == address]
        if not copies or not all(each.was_cut_off for each in copies[:-1]):
            yield f"The reminder to {address} arrived {len(copies)} times"
        if len({each.message_id for each in copies}) > 1:
            yield f"The reminder to {address} came again under another id"
    if (repeats := len(arrived) - len({each.address for each in arrived})) > cuts:
        yield f"{cuts} faults that cut an email short caused {repeats} repeats"


def of_what_is_derived(site: Site) -> list[str]:
    return list(
        json.loads(run_inside(site, "import json; print(json.dumps([*inside.differences_from_afresh()]))"))
    )


def _as_often_as_told(what: str, told: Mapping[Any, Told], saved: Counter[Any]) -> Iterator[str]:
    for each in {*told, *saved}:
        if saved[each] not in told.get(each, Told.NOT_SENT).value:
            yield f"The {what} {each} was saved {saved[each]} times"


def _forms(site: Site, ledger: Ledger) -> Iterator[str]:
    saved: Counter[tuple[float, float]] = Counter()
    for stored, result, state, opinions in site.sql(
        "SELECT record.inputs, record.result, record.state, opinions.state FROM predictions_record record "
        "LEFT JOIN predictions_secondopinions opinions ON opinions.record_id = record.id WHERE kind = 'form'"
    ):
        answers, model = _parsed(stored)["answers"], _parsed(result).get("heart_death")
        saved[answers["height_cm"], answers["weight_kg"]] += 1
        if state != "done" or not model:
            yield f"A form ended as {state}, without the model's result"
        elif model["value"] is not None and opinions != "done":
            yield f"A form's second opinions are {opinions}"
    yield from _as_often_as_told("form", ledger.forms, saved)


def _readings(site: Site, ledger: Ledger) -> Iterator[str]:
    typed = site.sql(
        "SELECT systolic_bp, diastolic_bp, pulse FROM predictions_reading "
        "JOIN predictions_record record ON record.id = record_id WHERE part_of_id IS NULL"
    )
    yield from _as_often_as_told("reading", ledger.readings, Counter(typed))
    held = Counter(record for (record,) in site.sql("SELECT record_id FROM predictions_reading"))
    for record, stored in site.sql("SELECT id, inputs FROM predictions_record WHERE kind = 'diary'"):
        if (count := _parsed(stored)["count"]) != held[record] or not count:
            yield f"The diary's entry {record} counts {count} readings, and holds {held[record]}"


def _imports(site: Site, ledger: Ledger) -> Iterator[str]:
    readings = Counter(str(day) for (day,) in site.sql("SELECT day FROM predictions_reading"))
    values = Counter(str(at)[:10] for (at,) in site.sql("SELECT at FROM predictions_importedvalue"))
    listed = site.sql("SELECT inputs FROM predictions_record WHERE kind = 'medicine'")
    medicines = Counter(_parsed(stored)["name"] for (stored,) in listed)
    saved: Counter[int] = Counter()
    for number in ledger.imports:
        day = str(inputs.import_day(number))
        saved[number] = times = medicines[inputs.medicine_name(number)]
        if not readings[day] == values[day] == times * inputs.ROWS:
            yield f"The import {number} is not whole: {readings[day]} readings, {values[day]} values, {times} medicines"
    yield from _as_often_as_told("import", ledger.imports, saved)
    if (entries := len(site.sql("SELECT 1 FROM predictions_record WHERE kind = 'import'"))) != saved.total():
        yield f"{saved.total()} imports became {entries} entries"


def _signings(site: Site, ledger: Ledger) -> Iterator[str]:
    signed = site.sql("SELECT record_id, conclusion FROM imaging_examreading")
    yield from _as_often_as_told("signing", ledger.signings, Counter(conclusion for _, conclusion in signed))
    signatures = Counter(record for record, _ in signed)
    logged = Counter(site.sql("SELECT record_id FROM accounts_accessentry WHERE action = 'reviewed'"))
    for record, version in site.sql("SELECT id, version FROM predictions_record WHERE kind = 'ecg'"):
        if not signatures[record] == version - 1 == logged[record,]:
            yield f"The ECG {record} has {signatures[record]} signatures, {logged[record,]} in the log, and version {version}"


def _scans(site: Site, ledger: Ledger) -> Iterator[str]:
    states = dict(site.sql("SELECT id, state FROM predictions_record WHERE kind = 'cine_mri'"))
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
