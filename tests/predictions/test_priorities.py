"""What a share stores for the work list is always what its patient's records say."""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from datetime import UTC, datetime, timedelta
from functools import partial
from importlib import import_module

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.utils import timezone
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from accounts.models import Share
from predictions.jobs import lifecycle
from predictions.models import Record, State, priorities
from predictions.models.job import ENDED
from predictions.records.adding import add_once
from predictions.records.reviews import add_review

bands = st.none() | st.integers(0, 3)
days = st.integers(0, 5).map(lambda day: datetime(2020, 1, 1, tzinfo=UTC) + timedelta(day))


def worked_out(share):
    records = list(Record.objects.filter(patient=share.patient, corrected_by=None))
    shown = (State.DONE, State.UNCONFIRMED)
    awaiting = [r for r in records if not r.reviewed_at and (r.state in shown or r.band is not None)]
    if awaiting:
        rank = priorities.AWAITING + max(0 if r.band is None else r.band + 1 for r in awaiting)
    else:
        banded = sorted((r.occurred_at, r.created_at, r.band) for r in records if r.band is not None)
        rank = banded[-1][-1] + 1 if banded else 0
    return rank, len(awaiting), f"{share.patient.name} {share.patient.email}".casefold().replace("é", "e")


def assert_true():
    for share in Share.objects.select_related("patient"):
        assert (share.priority, share.awaiting, share.patient_words) == worked_out(share)


def take_a_step(draw, patient, clinician):
    def add(occurred_at, **options):
        new = Record(patient=patient, kind="workup", queue="forms", band=draw(bands), occurred_at=occurred_at)
        add_once(new, patient, token=None, content=[], **options)

    def finish():
        if job := lifecycle._claim(Record, record.pk):
            assert_true()
            state = draw(st.sampled_from([*ENDED, State.UNCONFIRMED]))
            lifecycle._finish(job, state, **draw(st.fixed_dictionaries({}, optional={"band": bands})))

    def save():
        record.band = draw(bands)
        record.save()

    steps = {
        "add": lambda: add(occurred_at=draw(days)),
        "share": lambda: patient.shares.get_or_create(clinician=clinician),
        "stop sharing": lambda: patient.shares.all().delete(),
    }
    if records := list(patient.records.order_by("created_at")):
        record = records[draw(st.integers(0, len(records) - 1))]
        everyones = Record.objects.filter(occurred_at=record.occurred_at)
        steps |= {
            "finish": finish,
            "retry": lambda: lifecycle.retry(record),
            "review": lambda: add_review(record, clinician, verdict="agree", note=""),
            "correct": lambda: add(occurred_at=record.occurred_at, is_correction=True),
            "confirm": lambda: lifecycle.restart(record, State.UNCONFIRMED),
            "save": save,
            "delete": record.delete,
            "mark many": lambda: everyones.update(band=draw(bands), reviewed_at=timezone.now()),
            "date many": lambda: everyones.update(occurred_at=draw(days)),
            "delete many": everyones.delete,
        }
    steps[draw(st.sampled_from(sorted(steps)))]()


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow])
@given(data=st.data())
def test_it_follows_every_change_and_the_migration_agrees(patient, clinician, django_user_model, data):
    with transaction.atomic():
        other = django_user_model.objects.create_user("other@example.org", name="Émile")
        for _ in range(20):
            take_a_step(data.draw, data.draw(st.sampled_from([patient, patient, other])), clinician)
            assert_true()
        Record.objects.filter(state=State.UNCONFIRMED).update(state=State.DONE)  # as it was stored then
        Share.objects.update(priority=99, awaiting=99, patient_words="")
        import_module("predictions.migrations.0004_fill_work_list").fill(apps, None)
        assert_true()
        transaction.set_rollback(True)


def test_a_crash_before_the_share_is_updated_undoes_the_change(
    transactional_db, patient, clinician, monkeypatch
):
    record = patient.records.create(kind="workup", state=State.DONE, band=1)
    monkeypatch.setattr(priorities, "update", lambda patients: 1 / 0)
    for change in (lambda: Record.objects.update(band=3), record.delete):
        with pytest.raises(ZeroDivisionError):
            change()
    assert Record.objects.get().band == 1
    assert_true()


def race(first, meanwhile, then=lambda: None):
    """`meanwhile` runs on another connection, between the two steps of one transaction."""

    def elsewhere():
        with closing(connection):
            meanwhile()

    with ThreadPoolExecutor() as pool:
        with transaction.atomic():
            first()
            other = pool.submit(elsewhere)
            wait([other], timeout=0.3)
            then()
        other.result()


@pytest.mark.skipif(connection.vendor == "sqlite", reason="SQLite has one writer at a time")
def test_writers_take_turns(transactional_db, patient, clinician, make_user):
    one, two, three = (
        patient.records.create(kind="workup", state=State.DONE, band=band) for band in (3, 2, 1)
    )
    review, another = partial(add_review, clinician=clinician, verdict="agree", note=""), make_user("another")
    race(lambda: review(one), lambda: review(two))
    assert_true()
    race(lambda: review(three), lambda: patient.shares.create(clinician=another))
    assert_true()
    race(lambda: Record.objects.update(band=1), patient.delete, lambda: Record.objects.update(band=0))
    assert not Record.objects.exists()
