"""Private files in the default storage, named `area/owner/name`. A file stays while a row holds it.

The database and the store share no transaction, so a file is noted as loose before it is written, and again
in the transaction in which its row lets go. Only noted files are ever removed. So a crash leaves no orphan,
the store is never listed, and a site that is pointed at the wrong database destroys nothing.

A file's name carries its SHA-256, so the row that names it also vouches for its content.
"""

import hashlib
import logging
import secrets
import shutil
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import dataclass
from datetime import timedelta
from pathlib import Path
from typing import IO, Any
from uuid import UUID

from django.core.files import File
from django.core.files.storage import default_storage
from django.db import Error, connection, models, transaction
from django.db.models.signals import post_delete
from django.utils import timezone

from predictions.models.files import FilePin, LooseFile
from predictions.models.job import TIME_LIMIT

logger = logging.getLogger(__name__)

PIN_LIFE = timedelta(minutes=2)


class Unavailable(Exception):
    """The store did not answer, or would not do it. That says nothing about the file."""


class Damaged(FileNotFoundError):
    """The store gave something other than what was saved under that name."""


@dataclass(frozen=True)
class Holder:
    rows: models.Manager[Any]
    owner: str  # the field whose value names the folder
    fields: tuple[str, ...]


holders: list[Holder] = []
_drafts: ContextVar[list[LooseFile]] = ContextVar("drafts")


def held_by(model: type[models.Model], *fields: str, owner: str = "pk") -> None:
    """Declare the fields that name files. Deleting a row then removes its files."""
    holders.append(Holder(model._default_manager, owner, fields))

    def let_go(instance: models.Model, **kwargs: Any) -> None:
        release(*(getattr(instance, field) for field in fields))

    post_delete.connect(let_go, sender=model, weak=False)


def held_files(owner: UUID | None = None) -> Iterator[str]:
    for holder in holders:
        rows = holder.rows.filter(**{holder.owner: owner} if owner else {})
        for names in rows.values_list(*holder.fields).iterator():
            yield from filter(None, names)


@contextmanager
def drafting() -> Iterator[None]:
    """Files are saved within this block, and those that no row holds when it ends are removed."""
    drafts: list[LooseFile] = []
    entered = _drafts.set(drafts)
    try:
        yield
    finally:
        _drafts.reset(entered)
        with suppress(Error):  # they are noted, so `tidy` will find them
            _remove_unheld(drafts)


def save(area: str, owner: UUID, name: str, content: IO[bytes]) -> str:
    """Under a fresh name, so that a second attempt never touches the first one's file.

    Call it within `drafting` and outside any transaction, and have a row hold the file within `TIME_LIMIT`.
    """
    file = f"{area}/{owner}/{secrets.token_hex(8)}.{_checksum(content)}-{name}"
    _drafts.get().append(LooseFile.objects.create(name=file, owner=owner, due_at=timezone.now() + TIME_LIMIT))
    return write(file, content)


def write(file: str, content: IO[bytes]) -> str:
    """Only for a file that has been noted as loose."""
    with _reaching():
        return default_storage.save(file, File(content))


def read(file: str) -> IO[bytes]:
    """Raises Damaged unless it matches the checksum in its name, where that has one."""
    content, expected = read_unchecked(file), Path(file).name.partition("-")[0].partition(".")[2]
    if expected and _checksum(content) != expected:
        content.close()
        raise Damaged
    return content


def read_unchecked(file: str) -> IO[bytes]:
    with _reaching(FileNotFoundError):
        return default_storage.open(file)


def copy_to(path: Path, file: str) -> Path:
    """For a reader that needs it on this machine's disk."""
    with read(file) as stored, path.open("wb") as copy:
        shutil.copyfileobj(stored, copy)
    return path


def exists(file: str) -> bool:
    with _reaching():
        return default_storage.exists(file)


def size(file: str) -> int:
    with _reaching(FileNotFoundError):
        return default_storage.size(file)


def plain_name(file: str) -> str:
    """The name that `save` was given."""
    return file.rpartition("/")[2].partition("-")[2]


def release(*files: str) -> None:
    """Call it in the transaction that stops holding them. They go when it commits."""
    now = timezone.now()
    loose = [LooseFile(name=file, owner=UUID(file.split("/")[1]), due_at=now) for file in files if file]
    if loose:
        LooseFile.objects.bulk_create(loose)
        transaction.on_commit(lambda: _remove_unheld(loose), robust=True)


def settle(owner: UUID) -> None:
    """Remove what has been written for an owner and never held, without waiting for it to fall due."""
    loose = list(LooseFile.objects.filter(owner=owner))
    transaction.on_commit(lambda: _remove_unheld(loose), robust=True)


def tidy() -> None:
    while _remove_unheld(list(LooseFile.objects.filter(due_at__lte=timezone.now())[:100])):
        pass


@contextmanager
def pinned() -> Iterator[None]:
    """Every file that a row holds from now on stays until the block ends. Enter it outside any transaction."""
    pin, ended = FilePin.objects.create(until=timezone.now() + PIN_LIFE), threading.Event()

    def renew() -> None:
        while not ended.wait(PIN_LIFE.total_seconds() / 4):
            FilePin.objects.filter(pk=pin.pk).update(until=timezone.now() + PIN_LIFE)
        connection.close()

    threading.Thread(target=renew, daemon=True).start()
    try:
        yield
    finally:
        ended.set()
        FilePin.objects.filter(models.Q(pk=pin.pk) | models.Q(until__lt=timezone.now())).delete()


def _checksum(content: IO[bytes]) -> str:
    digest = hashlib.sha256()
    for chunk in File(content).chunks():
        digest.update(chunk)
    content.seek(0)
    return digest.hexdigest()


def _remove_unheld(loose: list[LooseFile]) -> bool:
    """Whether it dealt with them. If not, `tidy` will."""
    now = timezone.now()
    held = {file for owner in {each.owner for each in loose} for file in held_files(owner)}
    # Asked last: a pin that is younger than this answer cannot be for a file that was let go before it.
    if not loose or FilePin.objects.filter(until__gt=now).exists():
        return False
    try:
        with _reaching():
            for file in {each.name for each in loose} - held:
                default_storage.delete(file)
    except Unavailable:
        logger.warning("The file store is unavailable, so some files will be removed later.")
        return False
    # The rest may still be on their way into the store.
    LooseFile.objects.filter(pk__in=[each.pk for each in loose if each.due_at <= now]).delete()
    return True


@contextmanager
def _reaching(*answers: type[Exception]) -> Iterator[None]:
    try:
        yield
    except answers:
        raise
    except Exception as error:  # each kind of storage has errors of its own
        raise Unavailable from error
