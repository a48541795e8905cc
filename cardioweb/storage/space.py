"""Free space on the data folder's disk."""

import errno
import shutil
import sqlite3

from django.conf import settings

RESERVE_BYTES = 20 * 10**6  # uploads leave this much for the database


def require(size: int = 0) -> None:
    """Raises what a full disk would, unless that many bytes fit beside the reserve."""
    if shutil.disk_usage(settings.FILE_UPLOAD_TEMP_DIR).free < size + RESERVE_BYTES:
        raise OSError(errno.ENOSPC, "The data folder's disk is full, or nearly.")


def is_disk_full(error: BaseException | None) -> bool:
    """Whether that is behind the error."""
    if isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT):
        return True
    if isinstance(error, sqlite3.OperationalError) and error.sqlite_errorcode == sqlite3.SQLITE_FULL:
        return True
    return error is not None and is_disk_full(error.__cause__)
