"""Apple Health's export.xml, read as a stream: nearly all of it is steps and heartbeats, which are only counted."""

import csv
import itertools
import math
import re
import tempfile
from collections import Counter
from collections.abc import Iterator
from typing import IO, NamedTuple

from ml.inputs.catalogue import QUANTITIES
from ml.readers.dates import When, from_iso
from ml.readers.health_records import limits, xml_events
from ml.readers.health_records.collector import PRESSURES, Collector, Sitting
from ml.readers.health_records.history import Reason
from ml.readers.health_records.xml_events import Attributes
from ml.readers.lab_names import unit_of

ROOT = "HealthData"
HEART_RATE = "HKQuantityTypeIdentifierHeartRate"
INPUTS = {
    f"HKQuantityTypeIdentifier{kind}": name
    for kind, name in {
        "BloodPressureSystolic": "systolic_bp",
        "BloodPressureDiastolic": "diastolic_bp",
        "RestingHeartRate": "pulse",
        "BodyMass": "weight_kg",
        "Height": "height_cm",
        "BodyMassIndex": "bmi",
        "WaistCircumference": "waist_cm",
    }.items()
}
SEXES = {"HKBiologicalSexFemale": "female", "HKBiologicalSexMale": "male"}
OTHER_ENTRIES = ("Workout", "ClinicalRecord")


class Sample(NamedTuple):
    source: str  # the app that wrote it
    start: str
    value: str
    unit: str


def read(chunks: Iterator[bytes], found: Collector) -> None:
    # Some versions of iOS write a DTD that is not well formed, and nothing in it is needed.
    first = next(chunks, b"")
    first = first[max(first.find(f"<{ROOT}".encode()), 0) :] if b"<!DOCTYPE" in first else first
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="") as heart_rates:
        export = Export(found, heart_rates)
        xml_events.parse(itertools.chain([first], chunks), export.start, export.end)
        export.finish()


class Export:
    def __init__(self, found: Collector, heart_rates: IO[str]) -> None:
        """Heart rates wait in a file, since the pressures that a few of them belong to may come later."""
        self.found, self.heart_rates = found, heart_rates
        self.set_aside = csv.writer(heart_rates).writerow
        self.unused: Counter[str] = Counter()
        self.correlation: int | None = None  # the one that is open
        self.numbers = itertools.count()
        self.correlated: set[tuple[str, str]] = set()  # source and start
        self.loose: list[tuple[str, Sample]] = []  # halves of pressures, outside any correlation

    def start(self, tag: str, attributes: Attributes) -> None:
        if tag == "Record":
            kind = attributes.get("type", "")
            if kind == HEART_RATE:
                self.set_aside(_sample(attributes))
            elif kind in INPUTS:
                self._take(INPUTS[kind], _sample(attributes))
            elif self.correlation is None:
                self.unused[
                    kind if kind in self.unused or len(self.unused) < limits.MAX_NAMED_LEFT_OUT else ""
                ] += 1
        elif tag == "Correlation":
            self.correlation = next(self.numbers)
        elif tag == "Me":
            born = from_iso(attributes.get("HKCharacteristicTypeIdentifierDateOfBirth", ""))
            self.found.person(
                "", born, SEXES.get(attributes.get("HKCharacteristicTypeIdentifierBiologicalSex", ""))
            )
        elif tag in OTHER_ENTRIES:
            self.unused[tag] += 1

    def end(self, tag: str) -> None:
        if tag == "Correlation":
            self.correlation = None

    def finish(self) -> None:
        for name, sample in self.loose:
            if (
                sample[:2] not in self.correlated
            ):  # Apple writes a correlation's records a second time outside it
                self._add(name, sample, sample.source)
        cuffed = self.correlated | {sample[:2] for _, sample in self.loose}
        self.heart_rates.seek(0)
        others = 0
        for row in csv.reader(self.heart_rates):
            if (row[0], row[1]) in cuffed:
                self._add("pulse", Sample(*row))
            else:
                others += 1
        if others:
            self.found.leave_out(Reason.NOT_AT_REST, name="pulse", count=others)
        for kind, count in self.unused.items():
            self.found.leave_out(Reason.NOT_USED, _in_words(kind), count=count)

    def _take(self, name: str, sample: Sample) -> None:
        if name not in PRESSURES:
            self._add(name, sample, name)
        elif self.correlation is None:
            self.loose.append((name, sample))
            limits.check_count(len(self.loose))
        else:
            self.correlated.add(sample[:2])
            limits.check_count(len(self.correlated))
            self._add(name, sample, self.correlation)

    def _add(self, name: str, sample: Sample, group: int | str | None = None) -> None:
        try:
            number = float(sample.value)
        except ValueError:
            number = math.nan
        # Apple has no unit for an index.
        unit = QUANTITIES[name].units[0] if name == "bmi" else unit_of(name, sample.unit)
        self.found.quantity(name, number, unit, Sitting(_when(sample.start), group, at_home=True))


def _sample(attributes: Attributes) -> Sample:
    get = attributes.get
    return Sample(get("sourceName", ""), get("startDate", ""), get("value", ""), get("unit", ""))


def _when(stamp: str) -> When | None:
    """Such as 2024-05-01 07:30:12 +0200."""
    return from_iso(stamp.replace(" ", "T", 1).replace(" ", ""))


def _in_words(kind: str) -> str:
    """HKQuantityTypeIdentifierStepCount is Step Count."""
    return re.sub("(?<=[a-z])(?=[A-Z])", " ", re.sub(r"^HK\w*?Type(Identifier)?", "", kind))
