"""What a deleted account would leave behind, beyond the rows that cascade from it."""

from typing import Any

from django.contrib.admin.models import LogEntry
from django.db import connection, transaction
from django.db.models.signals import pre_delete
from django.dispatch import receiver

from accounts.models import Invitation, User


@receiver(pre_delete, sender=User)
def erase_mentions(instance: User, **kwargs: Any) -> None:
    Invitation.objects.filter(email=instance.email).delete()
    LogEntry.objects.filter(object_id=str(instance.pk)).delete()
    transaction.on_commit(empty_journal, robust=True)


def empty_journal() -> None:
    """SQLite's write-ahead log would hold the deleted rows until it was next overwritten.

    Every writer waits while this waits for readers, so it gives up on a backup, which calls it afterwards.
    """
    if connection.vendor == "sqlite" and not connection.in_atomic_block:
        with connection.cursor() as cursor:
            (usual_ms,) = cursor.execute("PRAGMA busy_timeout").fetchone()
            cursor.execute("PRAGMA busy_timeout = 1000")
            try:
                cursor.execute("PRAGMA wal_checkpoint(TRUNCATE)")
            finally:
                cursor.execute(f"PRAGMA busy_timeout = {usual_ms}")
