"""Generated files, of the sorts that a patient brings. Each that has room for it says that it is invented."""

import io
from collections.abc import Iterable, Mapping
from datetime import date, datetime

import numpy as np
from reportlab.pdfgen.canvas import Canvas

from predictions.diary.result import NewReading

STRIP_HERTZ, STRIP_SECONDS = 512, 30
# P, Q, R, S and T in lead I: seconds from the R wave, width in seconds, and height in microvolts.
WAVES = ((-0.16, 0.022, 80), (-0.026, 0.007, -50), (0, 0.011, 700), (0.024, 0.011, -100), (0.25, 0.045, 220))


def lab_report(name: str, collected: date, results: Mapping[str, str]) -> bytes:
    heading = (
        "Invented Laboratory: an example, and no real person's results",
        name,
        f"Collected: {collected}",
    )
    canvas = Canvas(file := io.BytesIO())
    for row, line in enumerate((*heading, "", *(f"{test}: {value}" for test, value in results.items()))):
        canvas.drawString(60, 780 - 24 * row, line)
    canvas.save()
    return file.getvalue()


def cuff_export(readings: Iterable[NewReading]) -> bytes:
    rows = (
        f"{each.taken_at:%Y-%m-%d,%H:%M},{each.systolic_bp:g},{each.diastolic_bp:g},{each.pulse:g}"
        for each in readings
    )
    return "\n".join(["Date,Time,Systolic (mmHg),Diastolic (mmHg),Pulse (bpm)", *rows]).encode()


def watch_strip(name: str, recorded_at: datetime, bpm: float) -> bytes:
    """A steady rhythm that follows the breath a little, laid out as Apple Health exports a strip."""
    seconds = np.arange(STRIP_SECONDS * STRIP_HERTZ) / STRIP_HERTZ
    gaps = 60 / bpm * (1 + 0.02 * np.sin(1.4 * np.arange(bpm)))
    since_beat = seconds - (np.cumsum(gaps) - 0.4)[:, None]
    microvolts = np.random.default_rng(0).normal(0, 5, len(seconds))
    for at, width, height in WAVES:
        microvolts += height * np.exp(-0.5 * ((since_beat - at) / width) ** 2).sum(axis=0)
    header = {
        "Name": name,
        "Date of Birth": "",
        "Recorded Date": f"{recorded_at:%Y-%m-%d %H:%M:%S %z}",
        "Classification": "Generated waveform that no watch recorded",
        "Sample Rate": f"{STRIP_HERTZ} hertz",
        "Lead": "Lead I",
        "Unit": "µV",
    }
    return "\n".join([*map(",".join, header.items()), "", *(f"{each:.1f}" for each in microvolts)]).encode()
