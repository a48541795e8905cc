"""Interim: each kind replaces these with its own types."""

from pydantic import ConfigDict

from ml.stored import Stored


class Untyped(Stored):
    model_config = ConfigDict(extra="allow")
