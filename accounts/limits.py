"""Rate limits on what a logged-in user creates, counted in the database that every process shares."""

from datetime import timedelta
from typing import Any

from django.db.models import Manager
from django.utils import timezone

HOUR = timedelta(hours=1)


def left_this_hour(created: Manager[Any], limit: int) -> int:
    """`created` is one of a user's related managers, such as `user.records`."""
    return max(0, limit - created.filter(created_at__gt=timezone.now() - HOUR).count())


def reached_hourly_limit(created: Manager[Any], limit: int) -> bool:
    return not left_this_hour(created, limit)
