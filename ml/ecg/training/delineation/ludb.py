"""Reads the Lobachevsky University database: WFDB records, with a file of marks for each lead."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from ml.ecg.beats import BEFORE, HERTZ, Beats, median, resampled
from ml.ecg.delineation import P_ONSET, QRS_END, QRS_ONSET, T_END
from ml.ecg.pages import printed
from ml.ecg.quality import first_readable
from ml.readers.exams import LEADS, Ecg
from ml.readers.intake import read_upload
from ml.readers.wfdb import records as wfdb
from ml.refusal import Refusal

# WFDB's annotation codes (https://physionet.org/physiotools/wag/annot-5.htm).
QRS_PEAK, P_PEAK, T_PEAK, WAVE_ONSET, WAVE_END, SKIP, AUX = 1, 24, 27, 39, 40, 59, 63
ABSENT = np.inf  # the place of a wave that the beat doesn't have; NaN is unknown
SAME_BEAT_S = 0.15
VIEWS: dict[str, Callable[[Ecg], Ecg]] = {
    "whole": lambda ecg: ecg,
    "at_100_hertz": lambda ecg: replace(ecg, leads=resampled(ecg.leads, ecg.hertz, 100), hertz=100),
    "page_3x4": printed,
    "page_3x4_with_strip": lambda ecg: printed(ecg, 4, ["II"]),
    "page_6x2": lambda ecg: printed(ecg, 2),
}


@dataclass(frozen=True)
class MarkedBeat:
    typical: np.ndarray
    marks: np.ndarray  # (12, 4), in samples of `typical`
    bpm: float


@dataclass(frozen=True)
class Record:
    """Each is of another person."""

    views: dict[str, MarkedBeat]  # those of VIEWS that can be read
    intervals_ms: np.ndarray  # PR, QRS and QT: the medians over leads and beats; NaN without such waves


def records(data: Path) -> list[Record]:
    headers = sorted(header for header in data.rglob("*.hea") if header.with_suffix(".ii").exists())
    if not headers:
        raise Refusal(f"{data} holds no WFDB records with marks. See docs/reference/training.md.")
    return [_record(header) for header in headers]


def _record(header: Path) -> Record:
    (ecg,) = read_upload([header, *wfdb.on_disk(header)])
    if not isinstance(ecg, Ecg):
        raise Refusal(f"{header} is not a 12-lead ECG.")
    ecg = replace(ecg, in_millivolts=False)  # LUDB's gains give every lead the same size
    marks = [_marks(header.with_suffix(f".{lead.lower()}")) / ecg.hertz for lead in LEADS]
    views = {}
    for name, view in VIEWS.items():
        with suppress(Refusal):
            views[name] = _marked_beat(first_readable(view(ecg)), marks)
    p_onset, onset, end, t_end = np.concatenate(marks).T
    return Record(views, 1000 * median(np.array([onset - p_onset, end - onset, t_end - onset]), axis=1))


def _marks(path: Path) -> np.ndarray:
    """(beats, 4), in samples; NaN where a wave is not marked."""
    notes = list(_annotations(path))
    waves = [
        (peak, onset, end)
        for (opens, onset), (peak, _), (closes, end) in zip(notes, notes[1:], notes[2:], strict=False)
        if (opens, closes) == (WAVE_ONSET, WAVE_END)
    ]
    none = [(0, 0, 0)]
    beats = [
        (before[1] if before[0] == P_PEAK else np.nan, onset, end, after[2] if after[0] == T_PEAK else np.nan)
        for before, (peak, onset, end), after in zip(none + waves, waves, waves[1:] + none, strict=False)
        if peak == QRS_PEAK
    ]
    return np.array(beats, float).reshape(-1, 4)


def _annotations(path: Path) -> Iterator[tuple[int, int]]:
    """Each one's code and sample."""
    words, sample = iter(np.fromfile(path, "<u2").tolist()), 0
    for word in words:
        code, value = divmod(word, 1024)
        if code == SKIP:
            sample += next(words) << 16 | next(words)
        elif code == AUX:
            for _ in range(0, value, 2):
                next(words)
        elif 0 < code < SKIP:
            sample += value
            yield code, sample


def _marked_beat(beats: Beats, marks: list[np.ndarray]) -> MarkedBeat:
    placed = np.full((len(LEADS), 4), np.nan)
    for lead, (seconds, alike) in enumerate(zip(marks, beats.alike, strict=True)):
        middles = beats.middles[np.isfinite(alike[:, BEFORE])]
        since = (seconds[:, None] - middles[:, None]).reshape(-1, 4)
        since = since[abs(since[:, QRS_ONSET] + since[:, QRS_END]) / 2 < SAME_BEAT_S]
        if len(since):
            placed[lead] = BEFORE + HERTZ * median(since, axis=0)
        # The first marked beat never has its P wave marked, nor the last its T wave.
        for mark in (P_ONSET, T_END):
            if len(seconds) and np.isnan(seconds[:, mark]).all():
                placed[lead, mark] = ABSENT
    return MarkedBeat(beats.typical, placed, float(60 / beats.intervals.mean()))
