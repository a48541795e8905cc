"""For the few queries that every request or job makes. The ORM takes longer to write one than to run it."""

from collections.abc import Callable
from functools import cache, wraps
from typing import Any, ParamSpec, TypeVar

from django.db import DEFAULT_DB_ALIAS, connections
from django.db.models import Expression, Model, QuerySet, Value

M = TypeVar("M", bound=Model)
P = ParamSpec("P")


class _Slot(Expression):
    """Stands in for an argument while the SQL is written."""

    def __init__(self, place: int, example: Any) -> None:
        super().__init__(Value(example).output_field)
        self.place = place

    def as_sql(self, compiler: Any, connection: Any) -> tuple[str, tuple[Any, ...]]:
        return "%s", (self,)


def first_of(build: Callable[P, QuerySet[M]]) -> Callable[P, M | None]:
    rows = rows_of(lambda *values: build(*values)[:1])  # type: ignore[call-arg]
    return wraps(build)(lambda *values: next(iter(rows(*values)), None))  # type: ignore[return-value]


def rows_of(build: Callable[P, QuerySet[M]]) -> Callable[P, list[M]]:
    """Runs `build` once, and from then on only its SQL.

    So its positional arguments may only be compared with, and keep one type. It selects its own fields only.
    """
    compiled: dict[str, Any] = {}

    @wraps(build)
    def run(*values: Any) -> list[M]:
        database = connections[DEFAULT_DB_ALIAS]
        if database.vendor not in compiled:
            query = build(*(_Slot(*each) for each in enumerate(values))).query  # type: ignore[call-arg, arg-type]
            compiler = query.get_compiler(connection=database)
            sql, parameters = compiler.as_sql()
            columns = [column for column, *_ in compiler.select]
            names = [column.target.attname for column in columns]
            compiled[database.vendor] = compiler, sql, parameters, names, compiler.get_converters(columns)
        compiler, sql, parameters, names, converters = compiled[database.vendor]
        filled = [
            each.output_field.get_db_prep_value(values[each.place], database)
            if isinstance(each, _Slot)
            else each
            for each in parameters
        ]
        with database.cursor() as cursor:
            rows = compiler.apply_converters(cursor.execute(sql, filled).fetchall(), converters)
        return [compiler.query.model.from_db(DEFAULT_DB_ALIAS, names, row) for row in rows]

    return run  # type: ignore[return-value]


def update(model: type[Model], where: dict[str, Any], **changes: Any) -> bool:
    """As `filter(**where).update(**changes)` on the base manager, for plain values. No condition is None."""
    database = connections[DEFAULT_DB_ALIAS]
    sql, fields = _update(model, tuple(changes), tuple(where))
    values = zip(fields, (*changes.values(), *where.values()), strict=True)
    with database.cursor() as cursor:
        cursor.execute(sql, [field.get_db_prep_save(value, database) for field, value in values])
        return bool(cursor.rowcount)


@cache
def _update(model: type[Model], changed: tuple[str, ...], matched: tuple[str, ...]) -> tuple[str, list[Any]]:
    fields: list[Any] = [model._meta.get_field(name) for name in (*changed, *matched)]
    terms = [f'"{field.column}" = %s' for field in fields]
    changes, conditions = ", ".join(terms[: len(changed)]), " AND ".join(terms[len(changed) :])
    return f'UPDATE "{model._meta.db_table}" SET {changes} WHERE {conditions}', fields
