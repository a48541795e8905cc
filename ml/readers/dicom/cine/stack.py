"""Chooses the short-axis cine stack among the frames of one exam."""

import math
from bisect import bisect, insort
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from statistics import median_low

import numpy as np

from ml.readers.dicom.cine.beats import Beat, Rhythm, beats_of
from ml.readers.dicom.frames import Frame, Plane
from ml.readers.dicom.purpose import Purpose
from ml.readers.exams import ASK_FOR_STACK, MIN_SLICES, ORIGINALS, SINGLE_PHASE, SINGLE_SLICE, WHOLE_EXAM
from ml.readers.grouping import grouped, split
from ml.readers.notes import Note
from ml.refusal import Refusal
from ml.wording import Message, gettext_noop, sentences

PARALLEL_DEGREES = 3
SAME_PLACE_MM = 0.3
THINNEST_SLICE_MM = 5  # assumed where the thickness is not stated
FULL_SHARE = 0.8  # of the longest stack: a repeat is often a slice or two shorter
ENOUGH_PHASES = 8
MIN_BRIGHT_BLOOD_FLIP = 25  # balanced cines use more; tagging, flow and spoiled cines use less
MAX_MISSING_IN_A_ROW = 2

# The left ventricle points left, forwards and down. Axial, coronal and sagittal planes lie 49° or more
# from this direction, and long-axis views about 90°.
TYPICAL_LONG_AXIS = np.array([0.65, -0.60, -0.45]) / math.hypot(0.65, 0.60, 0.45)
MAX_TILT_DEGREES = 45

SHORT_AXIS_WORDS = {"sa", "sax", "short", "shortaxis"}
SECOND_CHOICE_WORDS = {"atria", "atrial", "atrium", "valve", "aortic", "aorta", "av", "aov", "lvot", "rvot"}
SECOND_CHOICE_WORDS |= {"ch", "lax", "hla", "vla", "stress", "dobutamine", "dob", "rt", "realtime"}


@dataclass(frozen=True)
class Stack:
    beats: list[Beat]  # by position
    normal: np.ndarray
    rhythm: Rhythm
    frames: list[list[Frame]]  # by slice, then phase
    notes: set[Note]

    @property
    def positions(self) -> list[float]:
        return [float(beat.plane.centre @ self.normal) for beat in self.beats]

    @property
    def coverage(self) -> float:
        """The length that the slices cover, leaving out gaps."""
        return _pitch(self.positions) * len(self.beats)


def choose_stack(frames: list[Frame]) -> Stack:
    """The exam's short-axis cine, or a Refusal that says what it has instead."""
    placed = distinct(frames, Purpose.POSSIBLE_CINE)
    facing = [frame for frame in placed if _faces_short_axis(_plane(frame).axes[2])]
    stacks = _stacks(facing)
    if not stacks:
        named = [
            frame
            for frame in placed
            if frame.words & SHORT_AXIS_WORDS and not frame.words & SECOND_CHOICE_WORDS
        ]
        stacks = _stacks(named)
        if not stacks:
            raise Refusal(_why_none(frames, facing))
        for stack in stacks:
            stack.notes.add(Note.ANGLE)
    stacks = [stack for stack in stacks if stack.rhythm.phases >= ENOUGH_PHASES] or stacks
    longest = max(stack.coverage for stack in stacks)
    full = [stack for stack in stacks if stack.coverage >= FULL_SHARE * longest]
    best = max(full, key=lambda stack: _preference(stack.beats))
    if len(full) > 1:
        best.notes.add(Note.OTHER_STACK)
    if best.rhythm.phases < ENOUGH_PHASES:
        best.notes.add(Note.FEW_PHASES)
    _check_gaps(best)
    return best


def distinct(frames: list[Frame], *purposes: Purpose) -> list[Frame]:
    """One copy of each frame that has a plane and one of these purposes."""
    placed = [frame for frame in frames if frame.plane and frame.purpose in purposes]
    return [copies[0] for copies in grouped(placed, _identity)]


def _faces_short_axis(normal: np.ndarray) -> bool:
    return abs(float(normal @ TYPICAL_LONG_AXIS)) >= math.cos(math.radians(MAX_TILT_DEGREES))


def _plane(frame: Frame) -> Plane:
    assert frame.plane
    return frame.plane


def _identity(frame: Frame) -> tuple[object, ...]:
    """Equal for copies of one image. The UID alone won't do: anonymisers blank it or reuse it."""
    timing = frame.trigger_ms, frame.acquired, frame.content_time, frame.temporal_position
    numbering = frame.series, frame.acquisition_number, frame.instance_number, frame.index
    return frame.sop_uid, _plane(frame).position, _plane(frame).orientation, timing, numbering


def _preference(beats: list[Beat]) -> tuple[object, ...]:
    first = beats[0].first
    timed, recency = beats[0].step_ms is not None, max(beat.recency for beat in beats)
    return not first.words & SECOND_CHOICE_WORDS, _has_bright_blood(first), timed, recency


def _has_bright_blood(frame: Frame) -> bool:
    return (frame.flip_angle or MIN_BRIGHT_BLOOD_FLIP) >= MIN_BRIGHT_BLOOD_FLIP


def _stacks(frames: list[Frame]) -> list[Stack]:
    known = Counter(frame.frame_of_reference for frame in frames if frame.frame_of_reference)
    usual = max(known, key=known.__getitem__, default="")
    sessions = grouped(frames, lambda frame: frame.frame_of_reference or usual)
    stacks = [stack for session in sessions for stack in _stacks_in(session)]
    # Some anonymisers give every series a frame of reference of its own.
    return stacks if stacks or len(sessions) < 2 else list(_stacks_in(frames))


def _stacks_in(frames: list[Frame]) -> Iterator[Stack]:
    for normal, parallel in _parallel_sets(frames):
        for family in grouped(parallel, _sequence):
            protocols = [beats for group in grouped(family, _grid) if (beats := _beats(group, normal))]
            if protocols and (stack := _stack(protocols, normal)):
                if _has_stub(stack, family):
                    stack.notes.add(Note.INCOMPLETE)
                yield stack


def _has_stub(stack: Stack, frames: list[Frame]) -> bool:
    """Whether a slice beyond either end of the stack has too few images to have counted as a beat."""
    series = {beat.first.series for beat in stack.beats}
    first, *_, last = stack.positions
    margin = _pitch(stack.positions) / 2
    return any(
        not first - margin < plane.centre @ stack.normal < last + margin
        for plane in {_plane(frame) for frame in frames if frame.series in series}
    )


def _sequence(frame: Frame) -> tuple[object, ...]:
    return frame.sequence, _has_bright_blood(frame), frame.words & SECOND_CHOICE_WORDS


def _grid(frame: Frame) -> tuple[object, ...]:
    plane = _plane(frame)
    return plane.shape, round(plane.spacing[0], 2), round(plane.spacing[1], 2), round(frame.thickness or 0, 1)


def _parallel_sets(frames: list[Frame]) -> Iterator[tuple[np.ndarray, list[Frame]]]:
    alike = sorted(grouped(frames, lambda frame: _plane(frame).orientation), key=len, reverse=True)
    normals = np.empty((len(alike), 3))
    sets: list[list[Frame]] = []  # few, however many frames: their normals are degrees apart
    for group in alike:
        normal = _plane(group[0]).axes[2]
        cosines = np.abs(normals[: len(sets)] @ normal)
        if sets and cosines.max() >= math.cos(math.radians(PARALLEL_DEGREES)):
            sets[cosines.argmax()] += group
        else:
            normals[len(sets)] = normal
            sets.append(group)
    return zip(normals, sets, strict=False)


def _beats(frames: list[Frame], normal: np.ndarray) -> list[Beat]:
    depth = {plane: float(plane.centre @ normal) for plane in set(map(_plane, frames))}
    frames = sorted(frames, key=lambda frame: depth[_plane(frame)])
    places = split(frames, lambda a, b: depth[_plane(b)] - depth[_plane(a)] > SAME_PLACE_MM)
    return [beat for place in places for beat in beats_of(place)]


def _pitch(positions: list[float]) -> float:
    steps = [b - a for a, b in pairwise(sorted(positions)) if b - a > SAME_PLACE_MM]
    return median_low(steps) if steps else math.inf


def _stack(protocols: list[list[Beat]], normal: np.ndarray) -> Stack | None:
    """One stack from the beats of a sequence, grouped by pixel grid."""
    depth = {beat: float(beat.plane.centre @ normal) for beats in protocols for beat in beats}
    options = [_one_per_slice(beats, depth) for beats in protocols]
    most = max(len(beats) for beats, _ in options)
    full = [option for option in options if option[0] and len(option[0]) >= FULL_SHARE * most]
    if not full:
        return None
    beats, notes = max(full, key=lambda option: _preference(option[0]))
    # The field of view is sometimes changed part of the way through: such slices continue the same grid.
    pitch = _pitch([depth[beat] for beat in beats])
    origin = depth[beats[0]]
    taken = {round((depth[beat] - origin) / pitch) for beat in beats}
    others = [beat for other, _ in options if other is not beats for beat in other]
    for beat in sorted(others, key=lambda beat: beat.recency, reverse=True):
        place = (depth[beat] - origin) / pitch
        if round(place) not in taken and abs(place - round(place)) < 0.15:
            taken.add(round(place))
            beats.append(beat)
        elif len(full) > 1:
            notes.add(Note.REPEATED)
    beats.sort(key=depth.__getitem__)
    while len(beats) >= MIN_SLICES:
        rhythm = Rhythm.of(beats)
        fits = {beat: fit for beat in beats if (fit := rhythm.fit(beat))}
        if len(fits) == len(beats):
            break
        notes.add(Note.INCOMPLETE)
        beats = list(fits)  # those left out have no say in the rhythm
    else:
        return None
    notes = notes.union(*(fit_notes for _, fit_notes in fits.values()))
    return Stack(list(fits), normal, rhythm, [frames for frames, _ in fits.values()], notes)


def _one_per_slice(beats: list[Beat], depth: dict[Beat, float]) -> tuple[list[Beat], set[Note]]:
    """The latest complete beat at each place, such that no two slices overlap."""
    rhythm = Rhythm.of(beats)
    quality = {
        beat: 0 if not (fit := rhythm.fit(beat)) else 1 if Note.FILLED in fit[1] else 2 for beat in beats
    }
    series = grouped(beats, lambda beat: beat.first.series)
    sizes = {group[0].first.series: len({round(depth[beat]) for beat in group}) for group in series}
    largest = max(sizes.values())
    pitch = _pitch([depth[beat] for beat in max(series, key=len)])
    width = min(pitch, max(beats[0].first.thickness or THINNEST_SLICE_MM, 1))

    def rank(beat: Beat) -> tuple[object, ...]:
        return quality[beat], beat.recency

    def claim(beat: Beat) -> tuple[object, ...]:
        return quality[beat] > 0, sizes[beat.first.series] >= FULL_SHARE * largest, beat.recency

    # Whole stacks lay out the places, the latest first; a slice repeated at one of them then competes for it.
    places: list[float] = []
    chosen: dict[float, Beat] = {}
    notes = set()
    for beat in sorted(beats, key=claim, reverse=True):
        here = depth[beat]
        after = bisect(places, here)
        nearest = min(
            places[max(0, after - 1) : after + 1], key=lambda place: abs(place - here), default=math.inf
        )
        if abs(nearest - here) >= 0.75 * width:
            insort(places, here)
            chosen[here] = beat
            continue
        rival = chosen[nearest]
        if beat.first.acquired is None or beat.first.acquired != rival.first.acquired:
            notes.add(Note.REPEATED)
        if abs(nearest - here) <= 0.3 * width:
            chosen[nearest] = max(rival, beat, key=rank)
    return list(chosen.values()), notes


def _check_gaps(stack: Stack) -> None:
    positions = stack.positions
    pitch = _pitch(positions)
    missing = [max(0, round((b - a) / pitch) - 1) for a, b in pairwise(positions)]
    if max(missing) > MAX_MISSING_IN_A_ROW or 2 * sum(missing) > len(positions):
        raise Refusal(
            gettext_noop("Too many slices are missing from the scan to measure the heart."), WHOLE_EXAM
        )
    if any(missing):
        stack.notes.add(Note.GAP)


def _why_none(frames: list[Frame], facing: list[Frame]) -> Message:
    captures = sum(frame.purpose is Purpose.SCREEN_CAPTURE for frame in frames)
    if 2 * captures > len(frames):
        return sentences(
            gettext_noop(
                "The images are screen captures or have text burned into them, which could name you."
            ),
            ORIGINALS,
        )
    if 2 * sum(frame.plane is None for frame in frames) > len(frames):
        return sentences(
            gettext_noop(
                "The images don't say where they lie or how large they are, so nothing can be measured."
            ),
            ORIGINALS,
        )
    for normal, parallel in _parallel_sets(facing):
        if beats := _beats(parallel, normal):
            if len({round(float(_plane(frame).centre @ normal)) for frame in parallel}) < MIN_SLICES:
                return SINGLE_SLICE
            if len(beats) < len(parallel):
                return sentences(gettext_noop("Too many images are missing from the scan."), WHOLE_EXAM)
    if facing:
        return SINGLE_SLICE if len({_plane(frame).position for frame in facing}) == 1 else SINGLE_PHASE
    return sentences(
        gettext_noop("This MRI has none of the moving slices across the heart that we measure."),
        gettext_noop("It may be of another part of the body, or hold only other views."),
        ASK_FOR_STACK,
    )
