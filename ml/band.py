from enum import IntEnum
from typing import Annotated

from pydantic import BeforeValidator, PlainSerializer


class Band(IntEnum):
    """How much attention a result calls for. Stored by value."""

    LOW = 0
    BORDERLINE = 1
    RAISED = 2
    HIGH = 3

    @property
    def slug(self) -> str:
        return self.name.lower()


BY_SLUG = {band.slug: band for band in Band}

# A field that JSON holds as "low" or "high".
BandBySlug = Annotated[
    Band,
    BeforeValidator(lambda value: BY_SLUG.get(str(value), value)),
    PlainSerializer(lambda band: band.slug, return_type=str),
]
