"""The facts that a chart draws. Each read is of the latest few, so a long history costs no more than a short one."""

from collections import Counter, defaultdict
from collections.abc import Collection
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from typing import NamedTuple
from uuid import UUID

from django.db.models import QuerySet
from django.utils import timezone

from ml.plan.facts import Standing
from predictions.models import Fact
from predictions.plan.facts import as_text, moment_from


class Row(NamedTuple):
    at: datetime
    name: str
    number: float | None
    diastolic: float | None
    choice: str
    unit: str
    method: str
    is_repeated: bool


Rows = dict[str, list[Row]]  # by name, oldest first


@dataclass(frozen=True)
class Stretch:
    rows: Rows
    earlier_until: datetime | None  # where the stretch before this one ends, if there is one


class Charted:
    """One patient's facts, without disputed ones. Reading the plan has brought them up to date."""

    def __init__(self, patient_id: UUID) -> None:
        self.facts = Fact.objects.filter(patient=patient_id).exclude(standing=Standing.DISPUTED)
        self.newest_first = self.facts.order_by("-at", "-entered_at").values_list(
            as_text("at"), *Row._fields[1:]
        )

    def latest(self, names: Collection[str], most: int, until: datetime | None = None) -> Stretch:
        """The facts of one moment stay together, unless they alone are too many."""
        facts = self.newest_first.filter(name__in=names)
        rows = _rows((facts.filter(at__lte=until) if until else facts)[: most + 1])
        if len(rows) <= most:
            return Stretch(_by_name(rows), None)
        edge = rows[-1].at
        if later := [row for row in rows if row.at > edge]:
            return Stretch(_by_name(later), edge)
        return Stretch(_by_name(rows), edge - timedelta(microseconds=1))

    def changing_answers(self, names: Collection[str]) -> Rows:
        """Every check repeats its answers, so only those that have ever differed are read."""
        given = self.facts.filter(name__in=names).exclude(choice="")
        counts = Counter(name for name, _choice in given.values_list("name", "choice").distinct())
        changing = [name for name, count in counts.items() if count > 1]
        return _by_name(_rows(self.newest_first.filter(name__in=changing).exclude(choice="")))


def _rows(facts: QuerySet[Fact, tuple]) -> list[Row]:
    return [Row(moment_from(at), *rest) for at, *rest in facts]


def _by_name(newest_first: list[Row]) -> Rows:
    rows = defaultdict(list)
    for row in reversed(newest_first):
        rows[row.name].append(row)
    return defaultdict(list, {name: _once_each(own) for name, own in rows.items()})


def _once_each(rows: list[Row]) -> list[Row]:
    """A repeated reading is drawn once, and only if its first entry or a correction of that does not stand."""
    repeated = {row.at: row for row in rows if row.is_repeated}
    if not repeated:
        return rows
    entered = [row for row in rows if not row.is_repeated]
    zone = timezone.get_current_timezone()

    def reading(row: Row) -> tuple[date, float | None, float | None]:
        return row.at.astimezone(zone).date(), row.number, row.diastolic

    moments, readings = {row.at for row in entered}, set(map(reading, entered))
    only_repeated = {reading(row): row for at, row in repeated.items() if at not in moments}
    outlasting = [row for same, row in only_repeated.items() if same not in readings]
    return sorted(entered + outlasting, key=lambda row: row.at)
