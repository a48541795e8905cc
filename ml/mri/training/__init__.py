"""Rebuilds the MRI models. docs/reference/training.md describes the data."""

from ml.mri.training.build import train

__all__ = ["train"]
