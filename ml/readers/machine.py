"""What may be kept of a recorder's own reading: figures that a heart can have, and lines that name nobody."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import Any

from ml.readers.exams import MachineReading
from ml.readers.people import name_words
from ml.wording import gettext_noop as _

# Recorders write 0, -1, 999 or 32768 for a figure that they could not measure.
FIGURE_RANGES = {
    "heart_rate_bpm": (10, 350),
    "pr_ms": (40, 800),
    "qrs_ms": (30, 400),
    "qt_ms": (120, 900),
    "qtc_ms": (150, 900),
    "axis_deg": (-180, 360),
}
MAX_STATEMENTS, MAX_STATEMENT_CHARACTERS = 40, 160
LEFT_OUT = _("[A line that may identify someone is left out.]")
SIGN_OFF = re.compile(
    r"\b((re)?confirmed|reviewed|signed|verified|edited|read|overread|interpreted|reported|referred|ordered"
    r"|requested|seen|acquired|dictated)\s+(by|on)\b|\b(discussed|notified|called|informed)\b"
    r"|\b(bestätigt|befundet|geprüft)\s+(von|durch)\b|\b(confirm|valid|revis|firm|sign|refert)\w+\s+(par|por|da)\b"
    r"|\b(dr|dra|dott|prof|mr|mrs|miss|name|dob|mrn)\b|(?-i:\b(M\.?D|D\.O|RN|NP|PA-C|PhD|FACC)\b)",
    re.IGNORECASE,
)
DATE_NUMBER_OR_EMAIL = re.compile(r"\d+[-/.]\w+[-/.]\d{2,4}\b|\d{5}|\b(19|20)\d\d\b|\S@\S")
PACED = re.compile(r"\bpaced\b|\belectronic (\w+ )?pacemaker", re.IGNORECASE)


def cleaned(reading: MachineReading, names: Iterable[str]) -> MachineReading:
    """`names` are those of the patient and the staff, and the patient's number."""
    known = {word for name in names for word in name_words(name) if len(word) > (3 if word.isdigit() else 1)}
    lines = filter(None, map(_one_line, reading.statements[:MAX_STATEMENTS]))
    statements = [LEFT_OUT if _may_identify(line, known) else line for line in lines]
    impossible: dict[str, Any] = {
        name: None
        for name, (low, high) in FIGURE_RANGES.items()
        if (value := getattr(reading, name)) is not None and not low <= value <= high
    }
    return replace(
        reading,
        **impossible,
        statements=tuple(dict.fromkeys(line[:MAX_STATEMENT_CHARACTERS].rstrip() for line in statements)),
        notes_pacing=reading.notes_pacing or any(map(PACED.search, statements)),
    )


def rate_of(rr_ms: float | None) -> float | None:
    """Some recorders state only the time between beats."""
    return round(60_000 / rr_ms) if rr_ms and rr_ms >= 1 else None


def _one_line(text: str) -> str:
    start = text[: 2 * MAX_STATEMENT_CHARACTERS]
    return " ".join("".join(letter if letter.isprintable() else " " for letter in start).split())


def _may_identify(line: str, known: set[str]) -> bool:
    """Some scripts put no space around a name."""
    return bool(
        SIGN_OFF.search(line)
        or DATE_NUMBER_OR_EMAIL.search(line)
        or known.intersection(name_words(line))
        or any(not word.isascii() and word in line for word in known)
    )
