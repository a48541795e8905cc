"""Trains and compares the image-level CNNs. docs/reference/image-cnns.md describes the data."""

from ml.image_cnn.training.build import train

__all__ = ["train"]
