"""Trains and compares the image-level CNNs. docs/reference/training.md describes the data."""

from ml.image_cnn.training.build import train

__all__ = ["train"]
