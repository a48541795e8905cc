"""The clean study that every other form is compared with."""

from dataclasses import asdict
from functools import cache

import numpy as np
import pytest

from ml.readers.exams import Cine
from ml.readers.notes import as_warnings
from tests.ml.readers.synthetic import encode, noise, stack

PIXELS = noise(slices=6, phases=10)
OTHER_PIXELS = noise(slices=6, phases=10, seed=1)
PIXELS.flags.writeable = OTHER_PIXELS.flags.writeable = False
POSITIONS = (0, 10, 20, 30, 40, 50)


@cache
def clean_files():
    return tuple(encode(image) for image in stack(PIXELS))


def assert_clean(cine, *notes, pixels=PIXELS, positions=POSITIONS):
    assert isinstance(cine, Cine), cine
    np.testing.assert_array_equal(cine.pixels, pixels)
    assert cine.pixel_spacing_mm == (1.5, 1.25)
    assert cine.slice_positions_mm == pytest.approx(positions, abs=0.01)
    assert cine.warnings == as_warnings(notes)


def assert_same(cine, other):
    assert isinstance(cine, Cine), cine
    np.testing.assert_equal(asdict(cine), asdict(other))
