"""What a reader changed in an MRI's automatic outlines. Importing it loads no image library."""

from typing import Annotated, Literal

from pydantic import FailFast, Field

from ml.refusal import Refusal
from ml.stored import Stored

MOST_POINTS = 2000  # in a curve; the viewer draws about one a millimetre
MOST_CURVES = 20  # in an outline
MOST_OUTLINES = 2000

Border = Literal["endo", "epi", "rv"]  # the left ventricle's inner and outer borders, and the right's
Ventricle = Literal["lv", "rv"]
Index = Annotated[int, Field(ge=0)]
Millimetres = Annotated[float, Field(ge=-1000, le=2000)]
# A closed curve's points, as (x, y) from the image's top left corner.
Curve = Annotated[
    list[tuple[Millimetres, Millimetres]], Field(min_length=3, max_length=MOST_POINTS), FailFast()
]

VENTRICLE_OF: dict[Border, Ventricle] = {"endo": "lv", "epi": "lv", "rv": "rv"}


class Outline(Stored):
    slice: Index
    phase: Index
    border: Border
    curves: Annotated[list[Curve], Field(max_length=MOST_CURVES), FailFast()]  # none, if it was removed


class Exclusion(Stored):
    slice: Index
    phase: Index
    ventricle: Ventricle


class Corrections(Stored):
    """Whatever is neither redrawn nor excluded keeps its automatic pixels."""

    ed_phase: Index
    es_phase: Index
    redrawn: Annotated[list[Outline], Field(max_length=MOST_OUTLINES), FailFast()] = []
    excluded: Annotated[list[Exclusion], Field(max_length=MOST_OUTLINES), FailFast()] = []


class Unmeasurable(Refusal):
    """Says what the reader must put right."""
