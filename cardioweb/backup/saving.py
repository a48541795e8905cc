"""Taking a backup, while the site runs."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile, mkstemp
from typing import IO

from django.apps import apps
from django.conf import settings
from django.db import connection, transaction
from django.utils import timezone

from accounts.erasure import empty_journal
from cardioweb.backup import DAMAGED_FILE, MISSING_FILE, BackupError, archive, releases, tables
from predictions.files import file_store


def back_up(path: Path) -> list[str]:
    """Returns a sentence for each file that is missing or damaged."""
    migrations = releases.known_migrations()
    if not (applied := releases.applied_migrations()):
        raise BackupError("There is no site here to back up. Check CARDIOWEB_DATA_DIR and DATABASE_URL.")
    if applied != migrations:
        raise BackupError(
            "The database is not this release's. Check CARDIOWEB_DATA_DIR and DATABASE_URL. "
            "Back a site up with the release that last served it, or after `migrate`."
        )
    now = timezone.now().isoformat(timespec="seconds")
    manifest = archive.Manifest(now, migrations, tables.columns(apps), settings.SECRET_KEY)
    with (
        _appearing_whole(path) as file,
        file_store.pinned(),
        archive.writing(file, manifest) as writer,
        TemporaryFile("w+", dir=settings.FILE_UPLOAD_TEMP_DIR) as held,
    ):
        with _snapshot():  # kept short, because the database cannot reuse space until it ends
            tables.dump(apps, writer)
            held.writelines(f"{name}\n" for name in file_store.held_files())
        held.seek(0)
        gaps = [gap for name in map(str.rstrip, held) if (gap := _add_file(writer, name))]
        _add_models(writer)
    return gaps


@contextmanager
def _snapshot() -> Iterator[None]:
    if connection.vendor == "postgresql":
        with transaction.atomic():
            connection.cursor().execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
            yield
        return
    connection.cursor().execute("BEGIN DEFERRED")  # `atomic` would take the lock that writers need
    try:
        yield
    finally:
        connection.rollback()
    empty_journal()  # for any account that was deleted meanwhile


def _add_file(writer: archive.Writer, name: str) -> str:
    """Returns what is wrong with it, if anything."""
    try:
        content, gap = file_store.read(name), ""
    except file_store.Damaged:
        content, gap = file_store.read_unchecked(name), DAMAGED_FILE.format(name)
    except FileNotFoundError:
        return MISSING_FILE.format(name)
    with content:
        writer.add(f"{archive.FILES}/{name}", content)
    return gap


def _add_models(writer: archive.Writer) -> None:
    root = settings.DATA_DIR / archive.MODELS
    for folder, _, names in os.walk(root, followlinks=True):
        for path in sorted(Path(folder, name) for name in names):
            with path.open("rb") as content:
                writer.add(f"{archive.MODELS}/{path.relative_to(root)}", content)


@contextmanager
def _appearing_whole(path: Path) -> Iterator[IO[bytes]]:
    if os.path.lexists(path):
        raise BackupError(f"{path} exists already. Name a new file.")
    if not path.parent.is_dir():
        raise BackupError(f"{path.parent} is not a folder.")
    descriptor, draft = mkstemp(prefix=f".{path.name}.", suffix=".partial", dir=path.parent)
    try:
        with os.fdopen(descriptor, "wb") as file:
            yield file
            file.flush()
            os.fsync(file)
        path.touch(0o600, exist_ok=False)  # a rename would replace a file that has appeared since
        Path(draft).replace(path)
    finally:
        Path(draft).unlink(missing_ok=True)
    folder = os.open(path.parent, os.O_RDONLY)
    os.fsync(folder)
    os.close(folder)
