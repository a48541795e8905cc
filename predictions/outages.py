"""Noticing that a service is away, and telling that from a fault in the job or request that met it."""

import errno
import time
from typing import Any

from django.db import InterfaceError, OperationalError, connection

from predictions import file_store

TRUSTED_SECONDS = 1


def trust_a_recent_check(**kwargs: Any) -> None:
    """Django would ask the database whether it is still there before each request and job."""
    if time.monotonic() < getattr(connection, "trusted_until", 0):
        connection.health_check_done = True
    else:
        connection.trusted_until = time.monotonic() + TRUSTED_SECONDS  # type: ignore[attr-defined]


def is_outage(error: BaseException | None) -> bool:
    import redis  # only once something has failed, since most sites never need it

    away = (file_store.Unavailable, OperationalError, InterfaceError, redis.RedisError)
    return isinstance(error, away) or (isinstance(error, OSError) and error.errno == errno.ENOSPC)
