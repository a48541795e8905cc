"""Generated files. Each import's rows are on a day of its own, by which the audit knows them."""

import json
from datetime import date, timedelta
from importlib import import_module
from typing import Any

ROWS = 100  # of home readings in an import, and as many from a clinic
FIRST_DAY = date(2010, 1, 1)


def import_day(number: int) -> date:
    return FIRST_DAY + timedelta(number)


def medicine_name(number: int) -> str:
    return f"Medicine {number} of the trial"


def import_file(number: int) -> bytes:
    """A portal's, since that adds to three tables: the diary, the clinic's values and the medicines."""
    day = import_day(number)
    pressures = [
        _pressure(f"{day}T{10 + row // 60}:{row % 60:02}:00Z", top, method)
        for row in range(ROWS)
        for top, method in ((120 + row % 30, "home"), (151 + row % 20, "clinic"))
    ]
    medicine = {
        "resourceType": "MedicationRequest",
        "status": "active",
        "authoredOn": day.isoformat(),
        "medicationCodeableConcept": {"text": medicine_name(number)},
    }
    entries = [{"resource": each} for each in (*pressures, medicine)]
    return json.dumps({"resourceType": "Bundle", "entry": entries}).encode()


def ecg_file() -> bytes:
    return bytes(import_module("tests.ml.readers.recordings").dicom())


def _pressure(at: str, top: int, method: str) -> dict[str, Any]:
    def coded(code: str) -> dict[str, Any]:
        return {"code": {"coding": [{"system": "http://loinc.org", "code": code}]}}

    parts = [
        coded(code) | {"valueQuantity": {"value": value, "code": "mm[Hg]"}}
        for code, value in (("8480-6", top), ("8462-4", 80))
    ]
    about = {"resourceType": "Observation", "status": "final", "effectiveDateTime": at}
    return about | coded("85354-9") | {"method": {"text": method}, "component": parts}
