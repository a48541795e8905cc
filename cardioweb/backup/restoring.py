"""Taking a backup in. Its files go in first, noted as loose, and then one transaction adds every row."""

import fcntl
import hashlib
import os
import shutil
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any
from uuid import UUID

from django.apps import apps
from django.conf import settings
from django.db import Error, connection, transaction
from django.utils import timezone

from accounts.erasure import empty_journal
from cardioweb import schema
from cardioweb.backup import BackupError, archive, releases, tables, two_factor
from predictions.files import file_store
from predictions.models import FilePin, LooseFile

OWNER = UUID(int=0)  # of the files that a restore has written, until their rows follow
LONGEST_LOAD = timedelta(days=1)


def restore(path: Path) -> archive.Manifest:
    with path.open("rb") as file, TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as upgraded:
        manifest, known = archive.checked(file), releases.known_migrations()
        if not set(manifest.migrations) <= set(known):
            raise BackupError(archive.NEWER)
        _refuse_unless_empty()
        schema.migrate()
        with _alone(), _leaving_no_files(), _drafts_folder() as drafts:
            _store_files(file)
            _draft_models(file, drafts)
            if manifest.migrations == known:
                _commit(file, manifest, drafts)
            else:
                _commit(upgraded, releases.upgrade(file, manifest, upgraded), drafts)
    empty_journal()  # which has grown as large as the database
    return manifest


def missing_files() -> list[str]:
    """Workers may be finishing restored jobs, and removing their files. Such a file's row lets go first."""
    gone = {name for name in file_store.held_files() if not file_store.exists(name)}
    return [name for name in file_store.held_files() if name in gone]


def _refuse_unless_empty() -> None:
    present = connection.introspection.table_names()
    for label, table in tables.kept(apps).items():
        if label not in tables.BUILT_IN and table._meta.db_table in present and table._base_manager.exists():
            raise BackupError(
                f"This site is not empty: {table._meta.db_table} has rows. "
                "Restore into a new CARDIOWEB_DATA_DIR, or a new database at DATABASE_URL."
            )


@contextmanager
def _alone() -> Iterator[None]:
    """Both locks go with the process, however it ends."""
    with ExitStack() as held, connection.cursor() as cursor:
        folder = os.open(settings.DATA_DIR, os.O_RDONLY)
        held.callback(os.close, folder)
        fcntl.flock(folder, fcntl.LOCK_EX)
        if connection.vendor == "postgresql":
            cursor.execute("SELECT pg_advisory_lock(%s)", [schema.LOCK])
            held.callback(connection.close)
        _refuse_unless_empty()
        yield


@contextmanager
def _leaving_no_files() -> Iterator[None]:
    """If the process is killed, the next restore or a worker removes what it wrote."""

    def remove() -> None:
        if LooseFile.objects.filter(owner=OWNER).update(due_at=timezone.now()):
            file_store.tidy()

    FilePin.objects.all().delete()  # a killed restore's
    remove()
    try:
        yield
    except BaseException:
        with suppress(Error):
            remove()
        raise


def _store_files(file: IO[bytes]) -> None:
    ours = LooseFile.objects.filter(owner=OWNER)
    if ours.exists():
        raise file_store.Unavailable
    with file_store.pinned():
        for name, content in archive.section(file, archive.FILES):
            if file_store.exists(name):  # as when only the database moves; it is not ours to remove
                with file_store.read_unchecked(name) as present:
                    _refuse_unless_same(name, present, content)
                continue
            # Not due yet: a worker that had listed it would remove it as soon as the pin went.
            LooseFile.objects.create(name=name, owner=OWNER, due_at=timezone.now() + LONGEST_LOAD)
            with TemporaryFile(dir=settings.FILE_UPLOAD_TEMP_DIR) as copy:  # S3 reads it more than once
                shutil.copyfileobj(content, copy)
                file_store.write(name, copy)
        ours.update(due_at=timezone.now() + LONGEST_LOAD)  # no pin can be renewed while SQLite is locked


@contextmanager
def _drafts_folder() -> Iterator[Path]:
    folder = Path(settings.FILE_UPLOAD_TEMP_DIR, "restored-models")
    shutil.rmtree(folder, ignore_errors=True)  # a killed restore's
    try:
        yield folder
    finally:
        shutil.rmtree(folder, ignore_errors=True)


def _draft_models(file: IO[bytes], drafts: Path) -> None:
    for name, content in archive.section(file, archive.MODELS):
        if (place := settings.DATA_DIR / archive.MODELS / name).exists():
            with place.open("rb") as present:
                _refuse_unless_same(str(place), present, content)
            continue
        (drafts / name).parent.mkdir(parents=True, exist_ok=True)
        with (drafts / name).open("wb") as draft:
            shutil.copyfileobj(content, draft)
            draft.flush()
            os.fsync(draft)


def _refuse_unless_same(name: str, present: Any, content: Any) -> None:
    if len({hashlib.file_digest(each, "sha256").digest() for each in (present, content)}) > 1:
        raise BackupError(f"This site already has a different {name}. Move it away, and restore again.")


def _hand_over_files() -> None:
    """To their rows. A migration may have let some go, and those are removed."""
    ours = LooseFile.objects.filter(owner=OWNER)
    unheld = set(ours.values_list("name", flat=True)).difference(file_store.held_files())
    ours.delete()
    file_store.release(*unheld)


def _commit(rows: IO[bytes], manifest: archive.Manifest, drafts: Path) -> None:
    with ExitStack() as undo:
        with transaction.atomic():
            if connection.vendor == "postgresql":  # SQLite's transaction has shut other writers out already
                names = (
                    connection.ops.quote_name(each._meta.db_table) for each in tables.kept(apps).values()
                )
                connection.cursor().execute(f"LOCK TABLE {', '.join(names)} IN EXCLUSIVE MODE")
            _refuse_unless_empty()  # somebody may have registered meanwhile
            tables.load(apps, rows, manifest)
            two_factor.take_over(manifest.secret_key)
            _hand_over_files()
            if connection.vendor == "postgresql":  # or its first pages would be planned for empty tables
                connection.cursor().execute("ANALYZE")
            for draft in [path for path in drafts.rglob("*") if path.is_file()]:
                place = settings.DATA_DIR / archive.MODELS / draft.relative_to(drafts)
                place.parent.mkdir(parents=True, exist_ok=True)
                undo.callback(draft.rename(place).unlink)
        undo.pop_all()
