from django.core.management import call_command
from django.db import connection
from django.db.migrations.executor import MigrationExecutor

LOCK = 0xCA4D10  # any number that every process agrees on


def migrate() -> None:
    """Machines that start together take turns, and all but the first find nothing to do."""
    try:
        if connection.vendor == "postgresql":
            connection.cursor().execute("SELECT pg_advisory_lock(%s)", [LOCK])
        executor = MigrationExecutor(connection)
        if executor.migration_plan(executor.loader.graph.leaf_nodes()):
            call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
    finally:
        connection.close()  # and with it the lock
