"""The services that the site depends on, and whether each answers."""

from collections.abc import Callable
from dataclasses import dataclass
from uuid import uuid4

from django.conf import settings
from django.core.cache import cache
from django.core.files.base import ContentFile
from django.core.files.storage import default_storage
from django.db import connection

from cardioweb.storage import space


@dataclass(frozen=True)
class Service:
    name: str
    setting: str
    use: Callable[[], object]

    def fault(self) -> Exception | None:
        try:
            self.use()
        except Exception as error:  # each driver has errors of its own
            return error
        return None


def in_use(*, writing: bool = False) -> list[Service]:
    folder = "CARDIOWEB_DATA_DIR"
    use_files = _write_and_delete if writing else _list_and_find_room
    return [
        Service("database", "DATABASE_URL" if connection.vendor == "postgresql" else folder, _query),
        Service("broker", "REDIS_URL" if settings.REDIS_URL else folder, lambda: cache.get("probe")),
        Service(
            "files", "CARDIOWEB_S3_BUCKET and the AWS_ variables" if settings.S3_BUCKET else folder, use_files
        ),
    ]


def _query() -> None:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")


def _list_and_find_room() -> None:
    default_storage.listdir("")
    space.require()  # even a bucket's files pass through this disk


def _write_and_delete() -> None:
    default_storage.delete(default_storage.save(f"probe-{uuid4()}/empty", ContentFile(b"")))
