"""For a worker's write that must not be given up."""

import time
from collections.abc import Callable
from typing import TypeVar

from django.db import OperationalError, close_old_connections

T = TypeVar("T")


def outlast_database_outage(write: Callable[[], T]) -> T:
    """Call it outside any transaction."""
    while True:
        try:
            return write()
        except OperationalError:  # without the database there is nothing else to do
            time.sleep(1)
            close_old_connections()
