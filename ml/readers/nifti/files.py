"""What cines and echo clips share: a NIfTI file's header and voxels, and labels on its grid."""

import gzip
from pathlib import Path
from typing import IO

import numpy as np
from nibabel.nifti1 import Nifti1Header, Nifti1Image
from nibabel.nifti2 import Nifti2Header, Nifti2Image
from nibabel.spatialimages import HeaderDataError

from ml.readers import limits
from ml.readers.archives.sources import AGAIN, read_to_checksum
from ml.refusal import Refusal
from ml.wording import gettext_noop as _
from ml.wording import sentences

MM_PER_UNIT = {"meter": 1000, "mm": 1, "micron": 0.001, "unknown": 1}
MS_PER_UNIT = {"sec": 1000, "msec": 1, "usec": 0.001}
DAMAGED = sentences(_("The scan is damaged or cut short."), AGAIN)


class NiftiFile:
    """An open stream, of which only the header has been read."""

    def __init__(self, stream: IO[bytes]) -> None:
        self.stream, self.header = stream, _header(stream)
        try:
            self.shape: tuple[int, ...] = self.header.get_data_shape()
            self.dtype = self.header.get_data_dtype()
            self.space_unit, self.time_unit = self.header.get_xyzt_units()
            slope, intercept = self.header.get_slope_inter()
            self.gap = self.header.get_data_offset() - self.header.sizeof_hdr
        except (HeaderDataError, KeyError, ValueError, OverflowError) as error:
            raise Refusal(DAMAGED) from error
        if not 0 <= self.gap <= limits.MAX_HEADER_BYTES or min(self.shape, default=0) < 1:
            raise Refusal(DAMAGED)
        self.slope, self.intercept = slope or 1, intercept or 0

    @property
    def is_grey(self) -> bool:
        return self.dtype.kind in "iuf" and self.dtype.itemsize <= 8

    def voxels(self, shape: tuple[int, ...], order: tuple[int, ...]) -> np.ndarray:
        """An array of `shape`, whose axes are the file's in that `order`."""
        self.stream.read(self.gap)
        dtype, scaled = self.dtype, self.slope != 1 or bool(self.intercept)
        voxels = np.empty(shape, np.float32 if scaled or dtype.itemsize > 2 else dtype.newbyteorder("="))
        for moment in voxels.transpose(np.argsort(order)).T:  # as they lie in the file
            data = self.stream.read(moment.size * dtype.itemsize)
            if len(data) < moment.size * dtype.itemsize:
                raise Refusal(DAMAGED)
            values = np.frombuffer(data, dtype).reshape(moment.shape)
            with np.errstate(all="ignore"):
                moment[...] = values * self.slope + self.intercept if scaled else values
            np.nan_to_num(moment, copy=False, posinf=0, neginf=0)
        read_to_checksum(self.stream)
        return voxels


def zoom(header: Nifti1Header, axis: int) -> float:
    return abs(float(header["pixdim"][axis + 1]))


def header_of(source: Path) -> Nifti1Header:
    with source.open("rb") as file:
        zipped = file.read(2) == b"\x1f\x8b"
    with (gzip.open if zipped else open)(source, "rb") as stream:
        return _header(stream)


def write_on_grid(source: Path, labels: np.ndarray, destination: Path) -> None:
    """`labels` have their axes in the order of the file `source`."""
    header = header_of(source)
    if destination.exists() and destination.samefile(source):
        raise Refusal("The labels would overwrite the scan itself. Choose another folder for them.")
    shape = header.get_data_shape()
    if labels.squeeze().shape != tuple(side for side in shape if side > 1):
        raise ValueError(f"labels of shape {labels.shape} don't fit a source of shape {shape}")
    header.set_data_dtype(np.uint8)
    header["cal_min"] = header["cal_max"] = 0
    # With no affine given, nibabel leaves the header's qform, sform and zooms as they are.
    kind = Nifti2Image if isinstance(header, Nifti2Header) else Nifti1Image
    data = kind(labels.astype(np.uint8).reshape(shape), None, header).to_bytes()
    destination.write_bytes(gzip.compress(data, 1) if destination.suffix.lower() == ".gz" else data)


def _header(stream: IO[bytes] | gzip.GzipFile) -> Nifti1Header:
    """Unchecked, because nibabel would mend a missing spacing by calling it 1 mm."""
    block = stream.read(Nifti1Header.sizeof_hdr)
    kind = Nifti2Header if block[4:7] == b"n+2" else Nifti1Header
    block += stream.read(kind.sizeof_hdr - len(block))
    if len(block) < kind.sizeof_hdr:
        raise Refusal(DAMAGED)
    return kind(block, check=False)
