"""A release's tables are told by its migrations. An older one's rows catch up in a database of their own."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from typing import IO

from django.apps import apps
from django.conf import settings
from django.core.management import call_command
from django.db import DEFAULT_DB_ALIAS, connection, connections, transaction
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from django.db.migrations.recorder import MigrationRecorder
from django.db.utils import ConnectionHandler

from cardioweb.backup import archive, tables

NAMELESS = "file:"  # SQLite keeps it on disk, and nothing is left of it however the process ends


def known_migrations() -> list[str]:
    return sorted(map(".".join, MigrationLoader(None).graph.nodes))


def applied_migrations() -> list[str]:
    return sorted(map(".".join, MigrationRecorder(connection).applied_migrations()))


def upgrade(old: IO[bytes], manifest: archive.Manifest, new: IO[bytes]) -> archive.Manifest:
    """Write an older backup's rows as this release's. So the site's own tables never go back in time."""
    with sqlite_as_default(NAMELESS):
        folder = str(settings.FILE_UPLOAD_TEMP_DIR).replace("'", "''")
        connection.cursor().execute(f"PRAGMA temp_store_directory = '{folder}'")
        executor = MigrationExecutor(connection)
        steps = executor.migration_plan(executor.loader.graph.leaf_nodes())
        state = executor.migrate([], [step for step in steps if str(step[0]) in manifest.migrations])
        state.clear_delayed_apps_cache()
        with transaction.atomic():
            tables.load(state.apps, old, manifest)
        call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        manifest = replace(manifest, migrations=known_migrations(), columns=tables.columns(apps))
        with archive.writing(new, manifest) as writer:
            tables.dump(apps, writer)
    return manifest


@contextmanager
def sqlite_as_default(name: str) -> Iterator[None]:
    """For this thread. It must be the default, because that is where migrations look for rows."""
    usual = connections[DEFAULT_DB_ALIAS]
    other = ConnectionHandler({DEFAULT_DB_ALIAS: {"ENGINE": "django.db.backends.sqlite3", "NAME": name}})
    with closing(other[DEFAULT_DB_ALIAS]) as connections[DEFAULT_DB_ALIAS]:
        try:
            yield
        finally:
            connections[DEFAULT_DB_ALIAS] = usual
