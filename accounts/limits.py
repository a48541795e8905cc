"""Rate limits on what a logged-in user creates, counted in the database that every process shares."""

from collections.abc import Callable
from datetime import datetime, timedelta
from functools import cache
from typing import Any
from uuid import UUID

from django.utils import timezone

from accounts import prepared


def reached_hourly_limit(created: Any, limit: int) -> bool:
    """`created` is one of a user's related managers, such as `user.records`."""
    last_allowed = _last_allowed(created.model, created.field.name, limit)
    return bool(last_allowed(created.instance.pk, timezone.now() - timedelta(hours=1)))


@cache
def _last_allowed(model: Any, owner_field: str, limit: int) -> Callable[[UUID, datetime], object]:
    rows = model.objects.only("created_at")
    return prepared.first_of(
        lambda owner, since: rows.filter(**{owner_field: owner}, created_at__gt=since)[limit - 1 :]
    )
