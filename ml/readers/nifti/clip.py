"""An echo clip as NIfTI: x, y and frame, with the probe at y = 0."""

import math

import numpy as np

from ml.readers import limits
from ml.readers.archives.sources import Source
from ml.readers.echo.clips import CHOOSE, STILL, believable_spacing
from ml.readers.exams import EchoFrames
from ml.readers.nifti.files import MM_PER_UNIT, NiftiFile, zoom
from ml.refusal import Refusal


def read_nifti_clip(source: Source) -> EchoFrames:
    with source.open() as stream:
        file = NiftiFile(stream)
        columns, rows, *rest = (*file.shape, 1, 1)
        count = math.prod(rest)
        if not file.is_grey or count != max(rest):
            raise Refusal("The NIfTI file is not a grey clip. Give it as x, y and frame.")
        if count < 2:
            raise Refusal(STILL, CHOOSE)
        limits.check_size(rows, columns, count)
        pixels = file.voxels((count, rows, columns), order=(2, 1, 0))
    row_mm, column_mm = (zoom(file.header, axis) * MM_PER_UNIT[file.space_unit] for axis in (1, 0))
    is_default = file.space_unit == "unknown" and row_mm == column_mm == 1  # what a file gets if none is set
    return EchoFrames(_as_bytes(pixels), None if is_default else believable_spacing(row_mm, column_mm))


def _as_bytes(pixels: np.ndarray) -> np.ndarray:
    if pixels.dtype == np.uint8:
        return pixels
    darkest, brightest = float(pixels.min()), float(pixels.max())
    scaled = (pixels.astype(np.float32) - darkest) * (255 / (brightest - darkest or 1))
    return np.asarray(scaled.round(), np.uint8)
