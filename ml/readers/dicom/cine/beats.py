"""Sorts the frames of one slice into heartbeats, and lines up the beats of different slices."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise
from statistics import median, median_low

from ml.readers.dicom.frames import Frame, Plane
from ml.readers.exams import MAX_BEAT_MS, MIN_BEAT_MS
from ml.readers.grouping import grouped, split
from ml.readers.notes import Note

SHORTEST_USUAL_BEAT_MS = 500
MIN_SHARE_OF_BEAT = 0.65  # prospective gating leaves out the last fifth or so
MAX_BEATS = 1.6  # a real-time scan runs on over several
MAX_MISSING_SHARE = 0.25
MAX_HOLE_SHARE = 0.15
MAX_REPEATS = 5


@dataclass(frozen=True, eq=False)
class Beat:
    """One acquisition of one slice."""

    frames: list[Frame]  # in time order
    plane: Plane
    slots: list[int]  # each frame's place in time, skipping where a file is missing
    step_ms: float | None

    @property
    def first(self) -> Frame:
        return self.frames[0]

    @property
    def length(self) -> int:
        return self.slots[-1] + 1

    @property
    def delay(self) -> float:
        """From the trigger to the first frame, in steps."""
        return (self.first.trigger_ms or 0) / self.step_ms if self.step_ms else 0

    @property
    def recency(self) -> tuple[float, ...]:
        """Later is greater, and any original is greater than a processed version."""
        first = self.first
        numbering = first.series[1], first.acquisition_number or 0, first.instance_number or 0
        return not first.derived, first.acquired or first.series_time or 0, *numbering


@dataclass(frozen=True)
class Rhythm:
    """The timing that most of a stack's slices share."""

    phases: int
    step_ms: float | None
    delay: float

    @classmethod
    def of(cls, beats: Sequence[Beat]) -> "Rhythm":
        lengths = Counter(beat.length for beat in beats)
        phases = max(lengths, key=lambda length: (lengths[length], length))
        usual = [beat for beat in beats if beat.length == phases]
        steps = [beat.step_ms for beat in usual if beat.step_ms]
        return cls(phases, median(steps) if steps else None, median_low(beat.delay for beat in usual))

    def fit(self, beat: Beat) -> tuple[list[Frame], set[Note]] | None:
        """The beat's frame for each phase, or None if too much of it is missing."""
        lead = max(0, round(beat.delay - self.delay)) if beat.length != self.phases else 0
        slots = [lead + slot for slot in beat.slots]
        length = slots[-1] + 1
        cycle = self.phases if self._keeps_pace(beat, length) else length
        hole = max(b - a - 1 for a, b in pairwise([*slots, slots[0] + max(cycle, length)]))
        missing = max(cycle, length) - len(slots)
        if (
            2 * length < self.phases
            or missing > MAX_MISSING_SHARE * cycle
            or hole > max(1, MAX_HOLE_SHARE * cycle)
        ):
            return None
        notes = {Note.FILLED} if missing else set()
        if max(cycle, length) != self.phases:
            notes.add(Note.RETIMED)
        if beat.step_ms is None:
            notes.add(Note.UNTIMED)
        # The beat is a loop: its last frame also comes just before its first.
        ring = [slots[-1] - max(cycle, length), *slots, slots[0] + max(cycle, length)]
        frames, index = [], 0
        for phase in range(self.phases):
            time = phase * cycle / self.phases
            while index + 1 < len(ring) and ring[index + 1] - time < time - ring[index]:
                index += 1
            frames.append(beat.frames[(index - 1) % len(slots)])
        return frames, notes

    def _keeps_pace(self, beat: Beat, length: int) -> bool:
        """Whether a beat of another length has the usual step, or divides the same heartbeat differently."""
        if beat.first.phase_count == self.phases and length < self.phases:
            return True
        if not beat.step_ms or not self.step_ms:
            return length < self.phases and beat.first.phase_count != length
        pace = beat.step_ms / self.step_ms
        if beat.first.phase_count == length:
            return abs(pace - 1) < 0.01
        return abs(pace - 1) < abs(pace * length / self.phases - 1)


def beats_of(frames: list[Frame]) -> Iterator[Beat]:
    """The heartbeats among frames that lie at one place."""
    series = grouped(frames, lambda frame: (frame.series, frame.echo_time))
    # Some exports put each phase, or each file, in a series of its own.
    strays = [group[0] for group in series if len(group) == 1 and group[0].trigger_ms is not None]
    for group in (*series, *grouped(strays, lambda frame: frame.echo_time)):
        times = {frame.trigger_ms for frame in group}
        timed = None not in times and len(times) > 1
        for piece in _timed_acquisitions(group) if timed else _untimed_acquisitions(group):
            if len(piece) > 1 and (beat := _timed_beat(piece) if timed else _untimed_beat(piece)):
                yield beat


def _trigger(frame: Frame) -> float:
    return frame.trigger_ms or 0


def _numbering(frame: Frame) -> tuple[float, int]:
    return frame.instance_number or 0, frame.index


def _steps(values: Iterable[float]) -> list[float]:
    return [b - a for a, b in pairwise(sorted(values))]


def _is_regular(frames: list[Frame]) -> bool:
    """Whether the trigger times fall on one grid, which those of two interleaved beats don't."""
    steps = _steps(map(_trigger, frames))
    if not steps:
        return True
    usual = median_low(steps)
    return min(steps) > 0.7 * usual and all(abs(step / usual - round(step / usual)) < 0.3 for step in steps)


def _timed_acquisitions(frames: list[Frame]) -> list[list[Frame]]:
    if _is_regular(frames):
        return [frames]
    by_time = sorted(frames, key=lambda frame: (frame.acquired or frame.content_time or 0, _trigger(frame)))
    for pieces in (
        grouped(frames, lambda frame: frame.acquisition_number),
        split(by_time, lambda a, b: _trigger(b) <= _trigger(a)),
        split(sorted(frames, key=_numbering), lambda a, b: _trigger(b) <= _trigger(a)),
    ):
        if len(pieces) <= MAX_REPEATS and all(map(_is_regular, pieces)):
            return pieces
    return [list({_trigger(frame): frame for frame in by_time}.values())]


def _untimed_acquisitions(frames: list[Frame]) -> list[list[Frame]]:
    by_time = sorted(frames, key=lambda frame: frame.acquired or 0)
    pieces = split(by_time, lambda a, b: (b.acquired or 0) - (a.acquired or 0) > MAX_BEAT_MS / 1000)
    numbered = grouped(frames, lambda frame: frame.acquisition_number)
    return numbered if len(pieces) == 1 and 4 * len(numbered) <= len(frames) else pieces


def _timed_beat(frames: list[Frame]) -> Beat | None:
    frames = sorted(frames, key=_trigger)
    steps = _steps(map(_trigger, frames))
    step = median_low(steps)
    duration = sum(steps) + step
    if not MIN_BEAT_MS <= duration <= MAX_BEAT_MS or step < 1:
        return None
    stated = frames[0].beat_ms or 0
    if not stated and duration < SHORTEST_USUAL_BEAT_MS:
        stated = step * (frames[0].phase_count or 0)
    if MIN_BEAT_MS <= stated <= MAX_BEAT_MS and not MIN_SHARE_OF_BEAT <= duration / stated <= MAX_BEATS:
        return None
    return _beat(frames, steps, step)


def _untimed_beat(frames: list[Frame]) -> Beat | None:
    if sum(_steps(frame.acquired for frame in frames if frame.acquired)) > MAX_BEAT_MS / 1000:
        return None  # one image a beat, as in perfusion
    clocks: tuple[Callable[[Frame], float | None], ...] = (
        lambda frame: frame.temporal_position,
        lambda frame: frame.acquired,
        lambda frame: frame.instance_number,
        lambda frame: frame.index,
        lambda frame: frame.content_time,
    )
    for clock in clocks:
        by_tick = {tick: frame for frame in frames if (tick := clock(frame)) is not None}
        if len(by_tick) == len(frames):
            return _beat([by_tick[tick] for tick in sorted(by_tick)], _steps(by_tick), None)
    return None


def _beat(frames: list[Frame], steps: list[float], step_ms: float | None) -> Beat | None:
    usual = median_low(steps)
    slots = list(accumulate((max(1, round(step / usual)) for step in steps), initial=0))
    plane = frames[0].plane
    return Beat(frames, plane, slots, step_ms) if plane and slots[-1] < 4 * len(frames) else None
