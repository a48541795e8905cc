"""Each person's own time zone. Until they have one, it is the site's."""

from contextlib import AbstractContextManager
from functools import cache
from zoneinfo import ZoneInfo, available_timezones

from django.http import HttpRequest, HttpResponse
from django.utils import timezone

from accounts.middleware import Handler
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


def use_own_time_zone(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        with timezone.override(zone_named(request.user.time_zone if request.user.is_authenticated else "")):
            return get_response(request)

    return middleware
