from datetime import UTC, datetime

import pytest
import time_machine


@pytest.fixture
def clock(settings, monkeypatch):
    settings.TIME_ZONE = "UTC"
    # S3 refuses a request that is signed far from its own time.
    real_now = time_machine.escape_hatch.datetime.datetime.now
    monkeypatch.setattr("botocore.auth.get_current_datetime", lambda: real_now(UTC))
    with time_machine.travel(datetime(2027, 3, 10, 15, tzinfo=UTC)) as moving:
        yield moving


@pytest.fixture
def own(transactional_db, own_store, clock, client_of, patient):
    """The patient's client. Transactions really commit, because files are removed only then."""
    return client_of(patient)
