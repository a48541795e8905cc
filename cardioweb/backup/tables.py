"""Rows in a form that is the same for every database. They pass no `save`, signal or default."""

import io
import json
from collections.abc import Callable, Iterator
from datetime import date, time
from typing import IO, Any
from uuid import UUID

from django.apps.registry import Apps
from django.core.management.color import no_style
from django.db import Error, connection, models
from django.db.models.functions import Cast

from cardioweb.backup import BackupError, archive

# A session that came back could be one that its owner has since ended.
LEFT_OUT = {"predictions.heartbeat", "predictions.filepin", "predictions.loosefile", "sessions.session"}
LEFT_OUT |= {"accounts.pageowner", "accounts.submission", "accounts.unsentform"}  # they serve sessions
# Every site makes these rows for itself, under numbers of its own, so they are matched by these columns.
BUILT_IN = {
    "contenttypes.contenttype": ("app_label", "model"),
    "auth.permission": ("content_type_id", "codename"),
}
# PostgreSQL reads each value as it is written. Parsing them for Django to adapt would double a restore's time.
FOR_SQLITE: dict[str, Callable[[str], str]] = {
    "UUIDField": lambda text: text.replace("-", ""),
    "DateTimeField": lambda text: text.removesuffix("+00:00"),
}
BATCH_BYTES = 2 * 1024**2

Table = type[models.Model]


def kept(apps: Apps) -> dict[str, Table]:
    found = {
        model._meta.label_lower: model
        for model in apps.get_models(include_auto_created=True)
        if model._meta.managed and not model._meta.proxy
    }
    return {label: found[label] for label in (*BUILT_IN, *found) if label not in LEFT_OUT}


def columns(apps: Apps) -> dict[str, list[str]]:
    return {label: list(_fields(table)) for label, table in kept(apps).items()}


def dump(apps: Apps, writer: archive.Writer) -> None:
    for label, table in kept(apps).items():
        for number, batch in enumerate(_batches(table)):
            writer.add(f"{archive.ROWS}/{label}/{number}", batch)


def load(apps: Apps, file: IO[bytes], manifest: archive.Manifest) -> None:
    """Call it in a transaction, whose end checks the references between rows."""
    tables = kept(apps)
    if _as_sets(manifest.columns) != _as_sets(columns(apps)):
        raise BackupError("That backup's tables are not those of any release that this one knows.")
    if connection.vendor == "sqlite":
        connection.cursor().execute("PRAGMA cache_size = -65536")  # KiB, since each index fills in no order
    renumbered: dict[str, dict[int, int]] = {label: {} for label in BUILT_IN}
    for name, content in archive.section(file, archive.ROWS):
        label = name.partition("/")[0]
        table, names = tables[label], manifest.columns[label]
        fields = [_fields(table)[each] for each in names]
        rows = [json.loads(line) for line in content.read().splitlines()]
        for index, field in enumerate(fields):
            if adapt := _adapter(field, renumbered):
                for row in rows:
                    row[index] = row[index] and adapt(row[index])
        if label in BUILT_IN:
            renumbered[label] |= (_match(table, dict(zip(names, row, strict=True))) for row in rows)
        else:
            _insert(table, fields, rows)
    with connection.cursor() as cursor:
        for statement in connection.ops.sequence_reset_sql(no_style(), list(tables.values())):
            cursor.execute(statement)


def _fields(table: Table) -> dict[str, Any]:
    stored = table._meta.local_concrete_fields
    return {field.attname: field for field in stored if not field.generated}


def _as_sets(columns: dict[str, list[str]]) -> dict[str, set[str]]:
    return {label: set(names) for label, names in columns.items()}


def _batches(table: Table) -> Iterator[IO[bytes]]:
    # JSON stays text, which is exact, and several times as fast.
    selected = [
        Cast(name, models.TextField()) if isinstance(field, models.JSONField) else name
        for name, field in _fields(table).items()
    ]
    encoder, batch = json.JSONEncoder(default=_as_text, separators=(",", ":")), io.BytesIO()
    for row in table._base_manager.order_by().values_list(*selected).iterator(chunk_size=200):
        batch.write(f"{encoder.encode(row)}\n".encode())
        if batch.tell() > BATCH_BYTES:
            yield batch
            batch = io.BytesIO()
    if batch.tell():
        yield batch


def _as_text(value: object) -> str:
    if not isinstance(value, UUID | date | time):
        raise TypeError(f"A backup has no form for {type(value).__name__}.")
    return str(value)


def _adapter(field: Any, renumbered: dict[str, dict[int, int]]) -> Callable[[Any], Any] | None:
    if field.is_relation and (target := field.related_model._meta.label_lower) in renumbered:
        return renumbered[target].__getitem__
    if field.is_relation:
        return _adapter(field.target_field, renumbered)
    return FOR_SQLITE.get(field.get_internal_type()) if connection.vendor == "sqlite" else None


def _match(table: Table, row: dict[str, Any]) -> tuple[int, int]:
    """Its number in the backup, and here."""
    number, key = row.pop("id"), {name: row[name] for name in BUILT_IN[table._meta.label_lower]}
    return number, table._base_manager.get_or_create(**key, defaults=row)[0].pk


def _insert(table: Table, fields: list[Any], rows: list[list[Any]]) -> None:
    quote = connection.ops.quote_name
    into = f"{quote(table._meta.db_table)} ({', '.join(quote(field.column) for field in fields)})"
    try:
        with connection.cursor() as cursor, connection.wrap_database_errors:
            if connection.vendor == "postgresql":
                with cursor.copy(f"COPY {into} FROM STDIN") as copy:
                    for row in rows:
                        copy.write_row(row)
            else:
                cursor.executemany(f"INSERT INTO {into} VALUES ({', '.join(['%s'] * len(fields))})", rows)
    except Error as error:
        why = str(error).partition("\n")[0]  # the rest quotes the row
        raise BackupError(f"The database did not take the rows of {table._meta.db_table}: {why}") from error
