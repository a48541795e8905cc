"""Each person's own time zone. Until they have one, it is the site's."""

from contextlib import AbstractContextManager
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.utils import timezone

from accounts.models import User


@cache
def zone_names() -> list[str]:
    """Old names too, since browsers still report some, such as Asia/Calcutta."""
    return sorted(available_timezones() - {"localtime", "Factory"})


def zone_named(name: str) -> ZoneInfo:
    return ZoneInfo(name) if name else timezone.get_default_timezone()


def in_zone_of(user: User) -> AbstractContextManager[None]:
    """For work outside their own requests, such as a worker's."""
    return timezone.override(zone_named(user.time_zone))


def show_dates_as_for(patient: User) -> None:
    """For the rest of this request, so that a clinician reads the same dates as their patient."""
    timezone.activate(zone_named(patient.time_zone))
