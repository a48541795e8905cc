"""The base of every type that is kept in the database."""

from typing import Any

from pydantic import BaseModel, ConfigDict


class Stored(BaseModel):
    """A key that the type doesn't declare is an error, so that nothing is dropped without a word."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)


def as_json(value: Stored, declared: type[Stored]) -> Any:
    """What to put into a JSON column. It is read back first, so that nothing is stored that would not open."""
    dumped = value.model_dump(mode="json")
    declared.model_validate(dumped)
    return dumped
