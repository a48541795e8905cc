"""Telling a service that is away from a fault in the job or request that met it."""

import errno

from django.db import InterfaceError, OperationalError

from predictions.files import file_store


def is_outage(error: BaseException | None) -> bool:
    import redis  # only once something has failed, since most sites never need it

    away = (file_store.Unavailable, OperationalError, InterfaceError, redis.RedisError)
    return isinstance(error, away) or (isinstance(error, OSError) and error.errno == errno.ENOSPC)
