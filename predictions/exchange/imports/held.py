"""What a history holds already, so that importing twice, or our own export, adds nothing."""

from collections.abc import Hashable, Iterator
from datetime import date, datetime
from uuid import UUID

from django.utils import timezone

from ml.plan.facts import BLOOD_PRESSURE
from ml.readers.health_records.codes import BY_LOINC
from predictions.diary.result import NewReading
from predictions.diary.saving import not_yet_held
from predictions.exchange.imports.additions import IN_THE_DIARY, Additions
from predictions.medicines.kind import medicines_of
from predictions.medicines.saving import MOST_MEDICINES, not_yet_listed
from predictions.models import ImportedValue, Reading, Record, State
from predictions.plan.facts import facts_of
from predictions.records import kinds
from predictions.records.exported import Amount, Report

COLUMNS = ("name", "at", "number", "diastolic", "choice")


def only_new(patient_id: UUID, additions: Additions) -> Additions:
    room = max(0, MOST_MEDICINES - len(medicines_of(patient_id)))
    return Additions(
        home_readings=_new_home_readings(patient_id, additions.home_readings),
        values=list(_new_values(patient_id, additions.values)),
        medicines=not_yet_listed(patient_id, additions.medicines)[:room],
    )


def _new_home_readings(patient_id: UUID, readings: list[NewReading]) -> list[NewReading]:
    """A file gives apart the weight or pulse that was typed along with something else."""
    diary = Reading.objects.filter(patient=patient_id)
    held = {
        (name, _minute(at), round(value, 1))
        for name in IN_THE_DIARY
        for at, value in diary.exclude(**{name: None}).values_list("taken_at", name)
    }

    def is_held(reading: NewReading) -> bool:
        return not reading.systolic_bp and any(
            (name, _minute(reading.taken_at), round(getattr(reading, name) or 0, 1)) in held
            for name in IN_THE_DIARY
        )

    return [reading for reading in not_yet_held(patient_id, readings) if not is_held(reading)]


def _new_values(patient_id: UUID, values: list[ImportedValue]) -> Iterator[ImportedValue]:
    """The same value on the same day is the same measurement, since files differ over its time."""
    zone = timezone.get_current_timezone()
    rows = [
        *facts_of(patient_id).values_list(*COLUMNS),
        *ImportedValue.objects.filter(record__patient=patient_id).values_list(*COLUMNS),
    ]
    held = {_key(name, at.astimezone(zone).date(), *value) for name, at, *value in rows}
    held.update(_measured_in_tests(patient_id))
    last_yes = {
        name: at for name, at, _, _, choice in sorted(rows, key=lambda row: row[1]) if choice == "yes"
    }
    pressures_at_home = Reading.objects.filter(patient=patient_id).exclude(systolic_bp=None)
    days_at_home = {at.astimezone(zone).date() for at in pressures_at_home.values_list("taken_at", flat=True)}
    for value in values:
        day = value.at.astimezone(zone).date()
        said_yes_since = value.name in last_yes and (not value.precision or last_yes[value.name] >= value.at)
        sums_up_the_diary = value.name == BLOOD_PRESSURE and value.at_home and day in days_at_home
        key = _key(value.name, day, value.number, value.diastolic, value.choice)
        if not (key in held or said_yes_since or sums_up_the_diary):
            yield value


def _measured_in_tests(patient_id: UUID) -> Iterator[Hashable]:
    """As our export gives them. An ECG's heart rate is no fact, and a disputed figure must not come back."""
    tests = [name for name, kind in kinds.registered.items() if kind.has_images]
    records = Record.objects.history_of(patient_id).filter(kind__in=tests, state=State.DONE)
    for record in kinds.prefetched(records):
        reports = [each for each in kinds.kind_of(record).exported(record) if isinstance(each, Report)]
        for each in (each for report in reports for each in report.observations):
            if isinstance(each.value, Amount) and (name := BY_LOINC.get(each.what.code)):
                yield _key(name, timezone.localdate(record.occurred_at), float(each.value.value), None, "")


def _key(name: str, day: date, *value: float | str | None) -> Hashable:
    """Our export rounds to three decimals, and others' to fewer."""
    return name, day, *(round(round(each, 3), 2) if isinstance(each, float) else each for each in value)


def _minute(at: datetime) -> int:
    return int(at.timestamp() // 60)
