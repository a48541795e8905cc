"""The base of every type that is kept in the database."""

from pydantic import BaseModel, ConfigDict


class Stored(BaseModel):
    """A key that the type doesn't declare is an error, so that nothing is dropped without a word."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)
