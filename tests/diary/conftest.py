from datetime import UTC, datetime

import pytest
import time_machine

NOW = datetime(2027, 3, 10, 9, 0, tzinfo=UTC)


@pytest.fixture
def clock(settings):
    """A Wednesday morning, on a site that keeps UTC."""
    settings.TIME_ZONE = "UTC"
    with time_machine.travel(NOW) as moving:
        yield moving


@pytest.fixture
def own(clock, client_of, patient, settings):
    settings.SESSION_COOKIE_AGE = 10**8  # tests move the clock by months
    return client_of(patient)
