"""Rate limits on what a logged-in user creates, counted in the database that every process shares."""

from datetime import timedelta
from typing import Any

from django.db.models import Manager
from django.utils import timezone


def reached_hourly_limit(created: Manager[Any], limit: int) -> bool:
    """`created` is one of a user's related managers, such as `user.records`."""
    return created.filter(created_at__gt=timezone.now() - timedelta(hours=1)).count() >= limit
