from typing import NamedTuple


class Figure(NamedTuple):
    """A validation figure, with the ends of its 95% interval."""

    value: float
    low: float
    high: float
