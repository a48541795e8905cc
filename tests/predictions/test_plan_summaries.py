"""What the work list stores is always what each patient's records say."""

from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import closing
from functools import partial

import pytest
from django.db import connection, transaction
from hypothesis import HealthCheck, Phase, given, settings
from hypothesis import strategies as st

from predictions.desk import work_list
from predictions.jobs import lifecycle
from predictions.models import PlanSummary, Record, State
from predictions.plan.stored import plan_of
from predictions.records.reviews import add_review
from predictions.records.versions import start_new_version

CHECKS = [{"age": 32}, {"egfr": 50}, {"prior_stroke": "yes"}, {"systolic_bp": 228, "diastolic_bp": 132}]


def assert_true(*clinicians):
    for clinician in clinicians:
        for row in work_list.page_of(clinician, {}, None)[1]:
            plan = plan_of(row.patient_id)
            unseen = [
                record
                for record in Record.objects.history_of(row.patient_id)
                if (record.state == State.DONE or record.band is not None)
                and not record.reviews.filter(clinician=clinician, version=record.version)
                and (record.entered_by, record.version) != (clinician, 1)
            ]
            assert (row.awaiting, row.band, row.due) == (len(unseen), plan.band, plan.next_step.due)


@settings(
    max_examples=6,
    phases=[Phase.generate],
    suppress_health_check=[HealthCheck.function_scoped_fixture, HealthCheck.too_slow],
)
@given(data=st.data())
def test_it_follows_every_change(patient, clinician, make_user, add_check, data):
    def one_of(things):
        return things[data.draw(st.integers(0, len(things) - 1))]

    with transaction.atomic():
        clinicians = [clinician, make_user("second", is_clinician=True)]
        for _ in range(12):
            doctor = one_of(clinicians)
            steps = [
                lambda: add_check(patient, run=one_of([True, False]), **one_of(CHECKS)),
                partial(patient.shares.get_or_create, clinician=doctor),
                patient.shares.filter(clinician=clinicians[1]).delete,
                partial(add_check, clinician, url=f"/patients/{patient.pk}/check/"),
            ]
            if records := list(patient.records.order_by("created_at")):
                record = one_of(records)
                steps += [
                    partial(add_review, record, doctor, verdict=one_of(["agree", "disagree", "more"])),
                    partial(lifecycle.run, Record, record.pk),
                    partial(start_new_version, record),
                    record.delete,
                ]
            one_of(steps)()
            assert_true(*clinicians)
        transaction.set_rollback(True)


def test_a_crash_before_the_summary_is_dropped_undoes_the_change(
    transactional_db, patient, clinician, add_check, monkeypatch
):
    record = add_check(patient, egfr=50)
    assert_true(clinician)
    with monkeypatch.context() as broken:
        broken.setattr(PlanSummary.objects, "filter", lambda **conditions: 1 / 0)
        for change in (lambda: Record.objects.update(band=3), record.delete):
            with pytest.raises(ZeroDivisionError):
                change()
    assert Record.objects.get().band == record.band
    assert_true(clinician)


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
def test_writers_take_turns(transactional_db, patient, clinician, make_user, add_check):
    one, two, three, four = (add_check(patient, **check) for check in CHECKS)
    review, another = (
        partial(add_review, clinician=clinician, verdict="agree"),
        make_user("b", is_clinician=True),
    )
    race(lambda: review(one), lambda: review(two))
    assert_true(clinician)
    race(lambda: review(three), lambda: patient.shares.create(clinician=another))
    race(lambda: review(four), lambda: plan_of(patient.pk))
    assert_true(clinician, another)
    race(lambda: Record.objects.update(band=1), patient.delete, lambda: Record.objects.update(band=0))
    assert not Record.objects.exists()
