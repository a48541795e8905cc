"""4-D NIfTI cines: reading them, and writing labels back on their grid."""

import math
from pathlib import Path

import numpy as np
from nibabel.nifti1 import Nifti1Header, Nifti1Image

from ml.readers import limits
from ml.readers.archives.sources import Source
from ml.readers.exams import (
    MAX_BEAT_MS,
    MIN_BEAT_MS,
    MIN_SLICES,
    ORIGINALS,
    SINGLE_PHASE,
    SINGLE_SLICE,
    Cine,
    check_spacing,
)
from ml.readers.nifti.files import MM_PER_UNIT, MS_PER_UNIT, NiftiFile, header_of, write_on_grid, zoom
from ml.refusal import Refusal
from ml.wording import gettext_noop as _


def read_nifti(source: Source, budget: limits.Budget) -> Cine:
    with source.open() as stream:
        file = NiftiFile(stream)
        header, shape = file.header, file.shape
        if not file.is_grey or math.prod(shape[4:]) > 1:
            raise Refusal(_("The file is not a grey, moving scan of several slices."), ORIGINALS)
        order = _axis_order(header)
        shape = (*shape, 1, 1, 1)[:4]
        slices, phases, rows, columns = (shape[axis] for axis in order)
        if slices < MIN_SLICES or phases < 2:
            raise Refusal(SINGLE_SLICE if slices < MIN_SLICES else SINGLE_PHASE)
        limits.check_size(rows, columns, slices * phases)
        budget.pixels.spend(math.prod(shape))
        pitch, step, *spacing = (zoom(header, axis) for axis in order)
        pitch, row_mm, column_mm = (round(mm * MM_PER_UNIT[file.space_unit], 6) for mm in (pitch, *spacing))
        check_spacing((row_mm, column_mm), pitch)
        pixels = file.voxels((slices, phases, rows, columns), order)
    step_ms = step * MS_PER_UNIT.get(file.time_unit, 0)
    # Most files leave the time step at 1, which then says nothing.
    timed = step != 1 and MIN_BEAT_MS <= step_ms * phases <= MAX_BEAT_MS
    times = tuple(round(phase * step_ms, 3) for phase in range(phases)) if timed else None
    return Cine(pixels, (row_mm, column_mm), tuple(index * pitch for index in range(slices)), times)


def write_copy(folder: Path, cine: Cine) -> None:
    """The pixels and their spacing under a new header, since a NIfTI header has free text."""
    image = Nifti1Image(cine.pixels.transpose(3, 2, 0, 1), None)
    step_ms = cine.phase_times_ms[1] if cine.phase_times_ms else 1
    image.header.set_zooms((*cine.pixel_spacing_mm[::-1], cine.slice_positions_mm[1], step_ms))
    image.header.set_xyzt_units("mm", "msec")
    image.to_filename(folder / "cine.nii")


def write_labels(source: Path, labels: np.ndarray, destination: Path) -> None:
    write_on_grid(source, labels.transpose(np.argsort(_axis_order(header_of(source)))), destination)


def _axis_order(header: Nifti1Header) -> tuple[int, int, int, int]:
    """The file's axes as slice, phase, row, column. Reorienting can move the coarse slice axis from third."""
    coarsest = max(range(3), key=lambda axis: zoom(header, axis))
    others = [zoom(header, axis) for axis in range(3) if axis != coarsest]
    through = coarsest if zoom(header, coarsest) > 2 * max(others) else 2
    column, row = (axis for axis in range(3) if axis != through)
    return through, 3, row, column
