from datetime import timedelta

import pytest
from django.utils import timezone

from ml.model_folder import ModelUnavailable
from predictions.check.kind import Check
from predictions.jobs import lifecycle
from predictions.models import Record, State


@pytest.fixture
def queued(patient, add_check):
    return add_check(patient, run=False)


def state_of(record):
    record.refresh_from_db()
    return record.state, record.attempts


def go_silent():
    Record.objects.update(touched_at=timezone.now() - timedelta(minutes=1))


def test_a_worker_that_lost_its_claim_cannot_overwrite_the_result(queued, monkeypatch):
    compute = Check.compute

    def stall_while_another_worker_finishes(self, record):
        monkeypatch.setattr(Check, "compute", compute)
        go_silent()
        lifecycle.sweep("forms")
        lifecycle.run(Record, record.pk)
        raise ModelUnavailable("too late")

    monkeypatch.setattr(Check, "compute", stall_while_another_worker_finishes)
    lifecycle.run(Record, queued.pk)
    assert state_of(queued) == (State.DONE, 2)


def test_a_slow_job_keeps_its_claim(queued, monkeypatch):
    compute = Check.compute

    def slow(self, record):
        go_silent()
        lifecycle.keep_claims_alive()
        lifecycle.sweep("forms")
        return compute(self, record)

    monkeypatch.setattr(Check, "compute", slow)
    lifecycle.run(Record, queued.pk)
    assert state_of(queued) == (State.DONE, 1)


def test_a_fault_is_tried_again_up_to_the_cap_and_leaks_nothing(queued, monkeypatch):
    monkeypatch.setattr(Check, "compute", lambda self, record: int(record.inputs["answers"]["sex"]))
    for _ in range(lifecycle.MAX_ATTEMPTS + 1):
        lifecycle.run(Record, queued.pk)
    assert state_of(queued) == (State.FAILED, lifecycle.MAX_ATTEMPTS)
    assert "ValueError" in queued.error
    assert "male" not in queued.error


def test_a_job_that_keeps_killing_its_worker_ends_as_failed(queued):
    Record.objects.update(state=State.RUNNING, attempts=lifecycle.MAX_ATTEMPTS, started_at=timezone.now())
    go_silent()
    lifecycle.sweep("forms")
    assert state_of(queued) == (State.FAILED, lifecycle.MAX_ATTEMPTS)


def test_an_account_deleted_mid_job_stays_deleted(queued, patient, monkeypatch):
    compute = Check.compute

    def delete_meanwhile(self, record):
        patient.delete()
        return compute(self, record)

    monkeypatch.setattr(Check, "compute", delete_meanwhile)
    lifecycle.run(Record, queued.pk)
    assert not Record.objects.exists()
