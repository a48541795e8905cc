"""Agatston and volume scores of the calcium that a clinician has marked. The web process runs this.

A place is a pixel's index in the flattened volume. Sets of places travel as runs: (first, length) pairs.
"""

from dataclasses import dataclass
from io import BytesIO
from typing import IO, Annotated, Final, Literal, get_args

import numpy as np
from pydantic import FailFast, Field

from ml.refusal import Refusal
from ml.stored import Stored
from ml.wording import gettext_noop

THRESHOLD_HU = 130
MIN_AREA_MM2 = 1
WEIGHT_STEPS_HU = (THRESHOLD_HU, 200, 300, 400)
STANDARD_STEP_MM = 3
MAX_MARKED_PIXELS = 400_000
MAX_MARKED_ML = 40  # a score of about 50,000

Artery = Literal["lm", "lad", "lcx", "rca"]
Site = Literal[Artery, "valve"]
Pixels = Annotated[int, Field(strict=True, ge=0, lt=2**31)]
Runs = Annotated[list[tuple[Pixels, Pixels]], FailFast()]
Marks = dict[Site, Runs]

ARTERIES: tuple[Artery, ...] = get_args(Artery)
VALVE: Final = "valve"
SITES: tuple[Site, ...] = get_args(Site)


@dataclass(frozen=True)
class Candidates:
    """Every pixel that may be marked."""

    shape: np.ndarray
    pixel_spacing_mm: np.ndarray
    slice_steps_mm: np.ndarray  # the length of body that each slice stands for, whatever its thickness
    places: np.ndarray  # ascending
    hounsfield: np.ndarray

    def as_npz(self) -> bytes:
        file = BytesIO()
        np.savez(file, **vars(self))
        return file.getvalue()

    @classmethod
    def from_npz(cls, file: IO[bytes]) -> "Candidates":
        with np.load(file) as arrays:
            return cls(**arrays)

    @property
    def pixel_mm2(self) -> float:
        return float(self.pixel_spacing_mm.prod())

    def steps_mm(self, places: np.ndarray) -> np.ndarray:
        return self.slice_steps_mm[places // self.shape[1:].prod()]


class Score(Stored):
    agatston: float
    volume_mm3: float


def is_large_enough(pixels: np.ndarray, pixel_mm2: float) -> np.ndarray:
    return pixels * pixel_mm2 >= MIN_AREA_MM2 - 1e-6


def as_runs(places: np.ndarray) -> np.ndarray:
    starts = np.flatnonzero(np.diff(places, prepend=-2) != 1)
    return np.column_stack([places[starts], np.diff(starts, append=len(places))])


def scores(candidates: Candidates, marks: Marks) -> dict[Site, Score]:
    """A score for each of `SITES`. Where an area was cut, each piece is judged by its own size and peak."""
    if sum(length for runs in marks.values() for _, length in runs) > MAX_MARKED_PIXELS:
        raise _too_much()
    chosen = {site: _indices(candidates, marks.get(site, [])) for site in SITES}
    every = np.concatenate(list(chosen.values()))
    if len(np.unique(every)) < len(every):
        raise Refusal(
            gettext_noop("Some calcium is marked twice."), gettext_noop("Reload the page and mark it again.")
        )
    if candidates.steps_mm(candidates.places[every]).sum() * candidates.pixel_mm2 > 1000 * MAX_MARKED_ML:
        raise _too_much()
    return {site: _score(candidates, np.sort(indices)) for site, indices in chosen.items()}


def _too_much() -> Refusal:
    return Refusal(
        gettext_noop("More is marked than a heart can hold, so bone must be among it."),
        gettext_noop("Cut the bone away."),
    )


def _indices(candidates: Candidates, runs: Runs) -> np.ndarray:
    places = np.array([place for first, length in runs for place in range(first, first + length)], np.int64)
    indices = np.searchsorted(candidates.places, places)
    if (indices == len(candidates.places)).any() or (candidates.places[indices] != places).any():
        raise Refusal(
            gettext_noop("The marks don't fit this scan."), gettext_noop("Reload the page and mark it again.")
        )
    return indices


def _score(candidates: Candidates, indices: np.ndarray) -> Score:
    places = candidates.places[indices]
    area = _areas(places, *candidates.shape[1:].tolist())
    peaks = np.zeros(len(places), int)
    np.maximum.at(peaks, area, candidates.hounsfield[indices])
    counts = is_large_enough(np.bincount(area), candidates.pixel_mm2)[area]
    mm3 = counts * candidates.pixel_mm2 * candidates.steps_mm(places)
    weights = np.digitize(peaks[area], WEIGHT_STEPS_HU)
    return Score(agatston=float(mm3 @ weights) / STANDARD_STEP_MM, volume_mm3=float(mm3.sum()))


def _areas(places: np.ndarray, rows: int, columns: int) -> np.ndarray:
    """For each place, a number that it shares with all that it is joined to in its slice, corners included."""
    row, column = places // columns % rows, places % columns
    pairs = []
    for down, across in ((0, 1), (1, -1), (1, 0), (1, 1)):
        wanted = places + down * columns + across
        found = np.searchsorted(places, wanted).clip(max=len(places) - 1)
        inside = (row + down < rows) & (column + across >= 0) & (column + across < columns)
        joined = np.flatnonzero(inside & (places[found] == wanted))
        pairs.append([joined, found[joined]])
    one, other = np.concatenate(pairs, axis=1)
    root = np.arange(len(places))
    while (root[one] != root[other]).any():
        ends = root[one], root[other]
        np.minimum.at(root, np.maximum(*ends), np.minimum(*ends))
        while (root[root] != root).any():
            root = root[root]
    return root
