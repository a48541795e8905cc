"""Imports through the upload page and a real worker: 10,000 readings, and an Apple export of 1 GB.

python -m benchmarks.imports
"""

import io
import json
import random
import tempfile
import time
import zipfile
from collections.abc import Iterator
from contextlib import closing
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

import httpx

from benchmarks.peak import with_peak_megabytes
from benchmarks.scans import result_page, upload
from benchmarks.site import Site

READINGS = 10_000
APPLE_BYTES = 10**9
APPLE_RECORD = (
    '<Record type="HKQuantityTypeIdentifier{}" sourceName="Phone" sourceVersion="17.2" unit="{}" '
    'creationDate="{at} +0000" startDate="{at} +0000" endDate="{at} +0000" value="{}"/>\n'
)


def readings() -> Iterator[tuple[datetime, int, int, int]]:
    """Twice a day, for fourteen years."""
    draw = random.Random(0).randint
    for index in range(READINGS):
        yield (
            datetime(2010, 1, 1, 7) + timedelta(hours=12 * index),
            draw(110, 170),
            draw(65, 100),
            draw(50, 95),
        )


def cuff_file() -> bytes:
    rows = (f"{at:%Y-%m-%d,%H:%M},{top},{bottom},{pulse}\n" for at, top, bottom, pulse in readings())
    return "".join(["Date,Time,Systolic (mmHg),Diastolic (mmHg),Pulse (bpm)\n", *rows]).encode()


def fhir_file() -> bytes:
    """From a clinic, so these are not for the diary."""

    def part(code: str, value: int) -> dict[str, object]:
        coded = {"coding": [{"system": "http://loinc.org", "code": code}]}
        return {"code": coded, "valueQuantity": {"value": value, "code": "mm[Hg]"}}

    entries = [
        {
            "resource": {
                "resourceType": "Observation",
                "effectiveDateTime": f"{at.isoformat()}Z",
                "component": [part("8480-6", top), part("8462-4", bottom)],
            }
        }
        for at, top, bottom, _ in readings()
    ]
    return json.dumps({"resourceType": "Bundle", "entry": entries}).encode()


def apple_export() -> bytes:
    """The same readings and a daily weight, among the watch's pulses that make up most of a real one."""
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
        archive.open("apple_health_export/export.xml", "w") as xml,
    ):
        xml.write(b'<?xml version="1.0"?>\n<HealthData locale="en_GB">\n')
        for at, top, bottom, pulse in readings():
            samples = [("BloodPressureSystolic", "mmHg", top), ("BloodPressureDiastolic", "mmHg", bottom)]
            samples += [("BodyMass", "kg", bottom)] * (at.hour == 7)
            xml.write("".join(APPLE_RECORD.format(*each, at=at) for each in samples).encode())
            line = APPLE_RECORD.format("HeartRate", "count/min", pulse, at=at + timedelta(hours=1)).encode()
            xml.write(line * (APPLE_BYTES // READINGS // len(line)))
        xml.write(b"</HealthData>\n")
    return packed.getvalue()


def import_whole(client: httpx.Client, data: bytes) -> tuple[float, float]:
    """The seconds until its preview, and from confirming until it is stored."""
    started = time.perf_counter()
    record = upload(client, data)
    if "Check what we found" not in result_page(client, record, patience=600):
        raise RuntimeError("The file gave no preview.")
    previewed, page = time.perf_counter(), record.replace("/records/", "/imports/")
    client.post(page)
    if "Undo this import" not in result_page(client, page):
        raise RuntimeError("The import was not stored.")
    return previewed - started, time.perf_counter() - previewed


def main() -> None:
    files = {"Cuff CSV": cuff_file, "FHIR Bundle": fhir_file, "Apple export, 1 GB": apple_export}
    print(
        f"{READINGS:,} readings in each. Memory is the worker's resident set, with its models and shared pages."
    )
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder)) as site:
        worker = site.worker("scans")
        for label, make in files.items():
            with closing(site.new_patient()) as client:
                run = partial(import_whole, client, make())
                processor, idle = sum(worker.cpu_times()[:2]), worker.memory_info().rss / 1e6
                (reading, storing), peak = with_peak_megabytes(worker, run)
            print(
                f"{label}: {reading:.1f} s to the preview and {storing:.1f} s to store, "
                f"in {sum(worker.cpu_times()[:2]) - processor:.1f} s of the worker's processor time; "
                f"{idle:.0f} MB before and {peak:.0f} MB at most",
                flush=True,
            )


if __name__ == "__main__":
    main()
