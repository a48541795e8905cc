"""A diary for other health systems, and for the patient's download."""

import csv
import io
from collections.abc import Iterator
from dataclasses import replace

from accounts.export import HeldFile, json_file
from accounts.models import User
from predictions.check.observations import blood_pressure, home_average, observation_of
from predictions.diary.result import MEASURES, DiaryInputs
from predictions.models import Reading, Record
from predictions.plan.stored import plan_beside
from predictions.records.exported import Exported, Observation, Report

MOST_EXPORTED = 10_000  # of one record: each is some 1.5 kB of FHIR
AT_HOME = "Self-measured at home"
CSV_COLUMNS = ("id", "taken_at", "day", "time", *MEASURES, "weight_unit", "is_dangerous", "entered_at")


def for_health_systems(record: Record, inputs: DiaryInputs) -> Iterator[Exported]:
    average = plan_beside(record).home_average
    if average and average.record_id == str(record.pk) and isinstance(average.value, tuple):
        yield home_average(average.at, average.value)
    if inputs.count > MOST_EXPORTED:
        yield Report([f"Only the newest {MOST_EXPORTED} of these {inputs.count} home readings are included."])
    for reading in record.readings.order_by("-taken_at")[:MOST_EXPORTED]:
        yield from _observations(reading)


def as_csv(record: Record) -> io.BytesIO:
    text = io.StringIO()
    csv.writer(text).writerows([CSV_COLUMNS, *record.readings.order_by("taken_at").values_list(*CSV_COLUMNS)])
    return io.BytesIO(text.getvalue().encode())


def guided_week_files(patient: User) -> Iterator[HeldFile]:
    if weeks := list(patient.guided_weeks.order_by("first_day").values("first_day")):
        yield json_file("guided-weeks.json", weeks)


def _observations(reading: Reading) -> Iterator[Observation]:
    if reading.systolic_bp:
        pressure = blood_pressure(reading.taken_at, (reading.systolic_bp, reading.diastolic_bp))
        yield replace(pressure, method=AT_HOME)
    for name in ("pulse", "weight_kg"):
        if value := getattr(reading, name):
            yield replace(observation_of(name, value, "", reading.taken_at), method=AT_HOME)
