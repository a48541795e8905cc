"""Seeded histories, entered through the site's own pages and jobs."""

import csv
import io
import random

import pytest
from django.core.management import call_command

from benchmarks.people import invent
from tests.imaging import scans
from tests.ml.readers.recordings import dicom, fibrillating, group, heartbeats
from tests.plan.doors import api_plan, assert_all_agree

RHYTHMS = (heartbeats, fibrillating, lambda: heartbeats((0.33,)), lambda: heartbeats((1.6,)))


@pytest.fixture
def entries(own_store, client_of, add_check, seed):
    """Ways to add a heart check and three ECGs of different days. Each gives its record."""
    chance = random.Random(seed)
    answers = invent(chance)

    def ecg(day, leads):
        return lambda patient: scans.analysed(client_of(patient), dicom(group(leads), StudyDate=day))

    days = chance.sample(["20220105", "20230611", "20240316", "20250920"], 3)
    return [
        lambda patient: add_check(patient, answers | {"sex": "female"}),
        *(ecg(day, chance.choice(RHYTHMS)()) for day in days),
    ]


def plan_after(patient, entries, order, *, deleting=None):
    """With each record named by its entry, so that two patients' plans can be compared."""
    records = {index: entries[index](patient) for index in order}
    if deleting:
        deleting(records)
    text = repr(api_plan(patient))
    for index, record in records.items():
        text = text.replace(str(record.pk), f"entry {index}")
    return text


@pytest.mark.parametrize("seed", range(3))
def test_the_order_of_entry_does_not_matter(make_user, entries, seed):
    order = random.Random(seed).sample(range(len(entries)), len(entries))
    assert plan_after(make_user("one"), entries, order) == plan_after(make_user("two"), entries, order[::-1])


@pytest.mark.parametrize("seed", range(4))
def test_deleting_a_record_equals_never_adding_it(make_user, client_of, patient, entries, seed):
    def delete(records):
        api_plan(patient)  # so that a plan with it has been stored
        client_of(patient).post(f"{records[seed].get_absolute_url()}delete/")

    every = range(len(entries))
    never = plan_after(make_user("never"), entries, [index for index in every if index != seed])
    assert plan_after(patient, entries, every, deleting=delete) == never


@pytest.mark.parametrize("seed", range(8))
def test_every_door_gives_the_same_plan(own_store, client_of, patient, clinician, add_check, tmp_path, seed):
    chance = random.Random(seed)
    answers = invent(chance) | chance.choice([{}, {"systolic_bp": 186}, {"prior_heart_attack": "yes"}])
    add_check(patient, answers)
    plan = assert_all_agree(client_of, patient, clinician)

    with (tmp_path / "people.csv").open("w", newline="") as file:
        csv.writer(file).writerows([answers.keys(), answers.values()])
    call_command("predict", tmp_path / "people.csv", stdout=(out := io.StringIO()), stderr=io.StringIO())
    (row,) = csv.DictReader(io.StringIO(out.getvalue()))
    advice = api_plan(clinician, patient)["for_clinician"]
    assert [row[name] or None for name in ("band", "within_days", "next_step")] == [
        plan["band"],
        str(plan["within_days"]),
        plan["next_step"],
    ]
    for medicine in ("statin", "bp_medicine"):
        assert (row[f"{medicine}_advice"] or None) == advice[medicine]["verdict"]
