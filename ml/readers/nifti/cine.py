"""4-D NIfTI cines: reading them, and writing labels back on their grid."""

import gzip
import math
from pathlib import Path
from typing import IO

import numpy as np
from nibabel.nifti1 import Nifti1Header, Nifti1Image
from nibabel.nifti2 import Nifti2Header, Nifti2Image
from nibabel.spatialimages import HeaderDataError

from ml.readers import limits
from ml.readers.archives.sources import AGAIN, Source, read_to_checksum
from ml.readers.exams import (
    MAX_BEAT_MS,
    MIN_BEAT_MS,
    MIN_SLICES,
    SINGLE_PHASE,
    SINGLE_SLICE,
    Cine,
    check_spacing,
)
from ml.refusal import Refusal

MM_PER_UNIT = {"meter": 1000, "mm": 1, "micron": 0.001, "unknown": 1}
MS_PER_UNIT = {"sec": 1000, "msec": 1, "usec": 0.001}
DAMAGED = f"The NIfTI file is damaged or cut short. {AGAIN}"


def read_nifti(source: Source, budget: limits.Budget) -> Cine:
    with source.open() as stream:
        header = _header(stream)
        try:
            shape, dtype = header.get_data_shape(), header.get_data_dtype()
            space_unit, time_unit = header.get_xyzt_units()
            slope, intercept = header.get_slope_inter()
            skip = header.get_data_offset() - header.sizeof_hdr
        except (HeaderDataError, KeyError, ValueError, OverflowError) as error:
            raise Refusal(DAMAGED) from error
        if not 0 <= skip <= limits.MAX_HEADER_BYTES or min(shape, default=0) < 1:
            raise Refusal(DAMAGED)
        if dtype.kind not in "iuf" or dtype.itemsize > 8 or math.prod(shape[4:]) > 1:
            raise Refusal("The NIfTI file is not a grey 4-D image. Upload the cine as x, y, slice and time.")
        order = _axis_order(header)
        shape = (*shape, 1, 1, 1)[:4]
        slices, phases, rows, columns = (shape[axis] for axis in order)
        if slices < MIN_SLICES or phases < 2:
            raise Refusal(SINGLE_SLICE if slices < MIN_SLICES else SINGLE_PHASE)
        limits.check_size(rows, columns, slices * phases)
        budget.pixels.spend(math.prod(shape))
        pitch, step, *spacing = (_zoom(header, axis) for axis in order)
        pitch, row_mm, column_mm = (round(mm * MM_PER_UNIT[space_unit], 6) for mm in (pitch, *spacing))
        check_spacing((row_mm, column_mm), pitch)

        stream.read(skip)
        scaled = (slope or 1) != 1 or bool(intercept)
        kept = np.float32 if scaled or dtype.itemsize > 2 else dtype.newbyteorder("=")
        pixels = np.empty((slices, phases, rows, columns), kept)
        for volume in pixels.transpose(np.argsort(order)).T:  # as they lie in the file
            data = stream.read(volume.size * dtype.itemsize)
            if len(data) < volume.size * dtype.itemsize:
                raise Refusal(DAMAGED)
            values = np.frombuffer(data, dtype).reshape(volume.shape)
            with np.errstate(all="ignore"):
                volume[...] = values * (slope or 1) + (intercept or 0) if scaled else values
            np.nan_to_num(volume, copy=False, posinf=0, neginf=0)
        read_to_checksum(stream)
    step_ms = step * MS_PER_UNIT.get(time_unit, 0)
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
    with source.open("rb") as file:
        zipped = file.read(2) == b"\x1f\x8b"
    with (gzip.open if zipped else open)(source, "rb") as stream:
        header = _header(stream)
    if destination.exists() and destination.samefile(source):
        raise Refusal("The labels would overwrite the scan itself. Choose another folder for them.")
    shape, order = header.get_data_shape(), _axis_order(header)
    if labels.shape != tuple(shape[axis] for axis in order):
        raise ValueError(f"labels of shape {labels.shape} don't fit a source of shape {shape}")
    header.set_data_dtype(np.uint8)
    header["cal_min"] = header["cal_max"] = 0
    # With no affine given, nibabel leaves the header's qform, sform and zooms as they are.
    kind = Nifti2Image if isinstance(header, Nifti2Header) else Nifti1Image
    data = kind(labels.astype(np.uint8).transpose(np.argsort(order)).reshape(shape), None, header).to_bytes()
    destination.write_bytes(gzip.compress(data, 1) if destination.suffix.lower() == ".gz" else data)


def _header(stream: IO[bytes] | gzip.GzipFile) -> Nifti1Header:
    """Unchecked, because nibabel would mend a missing spacing by calling it 1 mm."""
    block = stream.read(Nifti1Header.sizeof_hdr)
    kind = Nifti2Header if block[4:7] == b"n+2" else Nifti1Header
    block += stream.read(kind.sizeof_hdr - len(block))
    if len(block) < kind.sizeof_hdr:
        raise Refusal(DAMAGED)
    return kind(block, check=False)


def _zoom(header: Nifti1Header, axis: int) -> float:
    return abs(float(header["pixdim"][axis + 1]))


def _axis_order(header: Nifti1Header) -> tuple[int, int, int, int]:
    """The file's axes as slice, phase, row, column. Reorienting can move the coarse slice axis from third."""
    coarsest = max(range(3), key=lambda axis: _zoom(header, axis))
    others = [_zoom(header, axis) for axis in range(3) if axis != coarsest]
    through = coarsest if _zoom(header, coarsest) > 2 * max(others) else 2
    column, row = (axis for axis in range(3) if axis != through)
    return through, 3, row, column
