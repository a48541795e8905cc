"""Generated files, which differ at every call."""

import io
import json
import zipfile
from collections.abc import Iterator
from datetime import datetime, timedelta
from importlib import import_module
from typing import Any

import numpy as np
from PIL import Image

from benchmarks.imports import APPLE_RECORD

documents, discs, echo, ecg_files, ecg_pdfs, recordings = (
    import_module(f"tests.{name}")
    for name in (
        "imports.steps",
        "echo_discs",
        "ml.echo.phantom",
        "ml.readers.ecg_files",
        "ml.readers.ecg_pdfs",
        "ml.readers.recordings",
    )
)
random = np.random.default_rng()
PULSES_A_PRESSURE = 50  # a watch's, which make up most of an Apple export
CCDA_PART = (
    '<component><observation><code code="{}" codeSystem="2.16.840.1.113883.6.1"/>'
    '<value value="{}" unit="mm[Hg]"/></observation></component>'
)


def _pressures(count: int) -> Iterator[tuple[datetime, int, int]]:
    """Twice a day."""
    last = datetime.now().replace(microsecond=0) - timedelta(days=random.uniform(2, 30))
    for index in range(count):
        top, bottom = random.integers((110, 65), (170, 100)).tolist()
        yield last.replace(microsecond=0) - timedelta(hours=12 * index), top, bottom


def cuff_csv(count: int) -> bytes:
    lines = (f"{at:%Y-%m-%d,%H:%M},{top},{bottom},{bottom - 9}\n" for at, top, bottom in _pressures(count))
    return "".join([documents.HEADER, *lines]).encode()


def apple_export(count: int) -> bytes:
    lines = ["<HealthData>"]
    for at, top, bottom in _pressures(count):
        for half, value in (("Systolic", top), ("Diastolic", bottom)):
            lines.append(APPLE_RECORD.format(f"BloodPressure{half}", "mmHg", value, at=at))
        for minutes, pulse in enumerate(random.integers(50, 120, PULSES_A_PRESSURE), start=1):
            lines.append(
                APPLE_RECORD.format("HeartRate", "count/min", pulse, at=at + timedelta(minutes=minutes))
            )
    return _zipped({"apple_health_export/export.xml": "".join([*lines, "</HealthData>"]).encode()})


def fhir_bundle(count: int) -> bytes:
    resources = (documents.pressure(f"{at.isoformat()}Z", *halves) for at, *halves in _pressures(count))
    return json.dumps(documents.nested(*resources)).encode()


def ccda(count: int) -> bytes:
    entries = "".join(
        f'<entry><organizer><effectiveTime value="{at:%Y%m%d%H%M%S}"/>'
        f"{CCDA_PART.format('8480-6', top)}{CCDA_PART.format('8462-4', bottom)}</organizer></entry>"
        for at, top, bottom in _pressures(count)
    )
    section = f'<section><code code="8716-3"/>{entries}</section>'
    return f'<ClinicalDocument xmlns="urn:hl7-org:v3">{section}</ClinicalDocument>'.encode()


def lab_report(pages: int) -> bytes:
    others = (f"Another test, number {number}: {random.uniform(1, 99):.1f} U/L" for number in range(25))
    return bytes(documents.pdf_of(*documents.LAB_LINES, *others, pages=pages))


def photo(megapixels: float) -> bytes:
    width = round((megapixels * 1e6 * 4 / 3) ** 0.5)
    grain = Image.fromarray(random.integers(120, 255, (width * 3 // 32, width // 8, 3), np.uint8))
    grain.resize((width, width * 3 // 4)).save(file := io.BytesIO(), "JPEG", quality=90)
    return file.getvalue()


def _heartbeats(**options: Any) -> Any:
    gaps = random.uniform(0.7, 1) + random.normal(0, 0.02, 30)
    return recordings.heartbeats(gaps, seed=random.integers(2**32), **options)


def ecg_pdf(count: int) -> bytes:
    return _zipped({f"{number}.pdf": ecg_pdfs.draw_ecg(_heartbeats()) for number in range(count)})


def ecg_xml(count: int) -> bytes:
    return _zipped({f"{number}.xml": ecg_files.muse(_heartbeats()) for number in range(count)})


def watch_strips(count: int) -> bytes:
    strips = (ecg_files.watch_csv(_heartbeats(seconds=30, hertz=512)[0]) for _ in range(count))
    return _zipped({f"{number}.csv": strip for number, strip in enumerate(strips)})


def echo_clip(frames: int) -> bytes:
    """In JPEG, as machines save them. A beat has 20 frames."""
    heart = echo.beating_heart(frames=20, rows=400, seed=random.integers(2**32)).clip
    region = discs.region(*heart.pixels.shape[1:], pixel_mm=echo.DEPTH_MM / 400)
    pixels = np.tile(heart.pixels, (frames // 20, 1, 1))
    clip = discs.clip(pixels, jpeg=True, SequenceOfUltrasoundRegions=[region])
    clip.save_as(file := io.BytesIO(), enforce_file_format=True)
    return file.getvalue()


def _zipped(files: dict[str, bytes]) -> bytes:
    with zipfile.ZipFile(packed := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()
