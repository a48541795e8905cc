import os
from dataclasses import replace

import pytest

from benchmarks.faults import audit
from benchmarks.faults.ledger import Ledger, Told
from benchmarks.faults.mail import Reminder
from benchmarks.faults.trial import Trial
from benchmarks.services import SHARED_VARIABLE
from benchmarks.studies import cine_zip

SHORT = {"forms": 48, "readings": 48, "imports": 8, "signings": 16, "reminders": 48}


def one(table, condition="TRUE"):
    return f"id = (SELECT id FROM {table} WHERE {condition} LIMIT 1)"


TYPED = one("predictions_reading", "day > '2020-01-01'")
# What each audit must notice: a change to the tables, and the words that report it.
DAMAGE = {
    f"DELETE FROM predictions_reading WHERE {TYPED}": "readings, and holds",
    f"UPDATE predictions_reading SET pulse = 59 WHERE {TYPED}": "59.0) was saved 1 times",
    f"DELETE FROM predictions_importedvalue WHERE {one('predictions_importedvalue')}": "is not whole",
    "UPDATE predictions_record SET kind = 'lost' WHERE kind = 'import'": "became 0 entries",
    f"DELETE FROM imaging_examreading WHERE {one('imaging_examreading')}": "in the log, and version",
    "UPDATE imaging_examreading SET conclusion = 'Doubled'": "signing Doubled was saved",
}


def test_under_every_fault_nothing_is_lost_or_doubled_and_the_audits_would_tell(tmp_path):
    scans = [cine_zip(phases=8, seed=seed) for seed in range(4)]
    trial = Trial(**SHORT, scans=scans, rounds=1, outage_seconds=1, seed=1)
    with trial.run(tmp_path, deployed=SHARED_VARIABLE in os.environ) as aftermath:
        assert aftermath.breaches() == []
        site, ledger = aftermath.site, aftermath.ledger
        assert_derived_damage_is_found(site)
        for kind in ("readings", "imports", "signings"):
            saved = next(key for key, told in getattr(ledger, kind).items() if told is Told.SAVED)
            for told, words in (({saved: Told.NOT_SENT}, "1 times"), ({999: Told.SAVED}, "999 was saved 0")):
                (breach,) = audit.of_tables(site, replace(ledger, **{kind: getattr(ledger, kind) | told}))
                assert words in breach
        for damage, words in DAMAGE.items():
            site.sql(damage)
            assert any(words in breach for breach in audit.of_tables(site, ledger)), damage


def assert_derived_damage_is_found(site):
    """A change to a record that its facts, its plan and the work list have missed."""
    site.sql("UPDATE predictions_importedvalue SET name = 'lvef', number = 15, diastolic = NULL")
    found = " ".join(audit.of_what_is_derived(site))
    assert all(f"The {name} of" in found for name in ("plan", "table of facts", "row in the work list"))


WHOLE, CUT_OFF = Reminder("a", "1", was_cut_off=False), Reminder("a", "1")


@pytest.mark.parametrize(
    ("arrived", "breaches"),
    [
        ([WHOLE], []),
        ([CUT_OFF, WHOLE], []),
        ([], ["The reminder to a arrived 0 times"]),
        ([WHOLE, WHOLE], ["The reminder to a arrived 2 times"]),
        ([CUT_OFF, Reminder("a", "2")], ["The reminder to a came again under another id"]),
        ([CUT_OFF] * 3, ["1 faults that cut an email short caused 2 repeats"]),
    ],
)
def test_a_reminder_may_come_again_only_after_a_cut(arrived, breaches):
    assert list(audit.of_reminders(arrived, Ledger(reminded=["a"]), cuts=1)) == breaches
