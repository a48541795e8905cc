"""Reads the stored pixel values of the frames that were chosen."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from tempfile import TemporaryFile

import numpy as np
from pydicom import Dataset, uid

from ml.readers import limits
from ml.readers.archives.sources import DAMAGED_IMAGE, read_to_checksum
from ml.readers.dicom import decoder
from ml.readers.dicom.frames import Frame, Image
from ml.readers.dicom.streams import inflating
from ml.readers.grouping import grouped
from ml.refusal import Refusal

DECODER = [sys.executable, "-P", decoder.__file__]
MAX_PADDING_BYTES = 256
DECODER_SECONDS = 30
DECODER_PIXELS_PER_SECOND = 1_000_000  # allowed on top: well under the slowest codec's speed

LOSSY = {uid.JPEGBaseline8Bit, uid.JPEGExtended12Bit, uid.JPEGLSNearLossless, uid.JPEG2000, uid.HTJ2K}
UNCOMPRESSED = "Ask the hospital for the original images in uncompressed DICOM."
UNDECODABLE = f"A compressed image could not be decoded, and is probably damaged. {UNCOMPRESSED}"

Decoding = tuple[str, bytes, list[int], decoder.Options, Dataset | None]  # the arguments of `decoder.decode`


def is_lossy(frames: Iterable[Frame]) -> bool:
    return any(frame.image.syntax in LOSSY for frame in frames)


def read_pixels(
    frames: list[Frame], budget: limits.Budget, progress: Callable[[float], None]
) -> dict[Frame, np.ndarray]:
    """Each frame's stored values, before rescaling: (rows, columns), or (rows, columns, 3) in RGB."""
    files = grouped(frames, lambda frame: frame.image)
    images = [file[0].image for file in files]
    for image in images:
        _check(image)
    budget.pixels.spend(sum(image.value_count for image in images))
    pixels: dict[Frame, np.ndarray] = {}
    risky: list[tuple[list[Frame], Decoding]] = []
    pool = ThreadPoolExecutor(2)  # inflating a zip releases the interpreter
    try:
        for done, (file, data) in enumerate(zip(files, pool.map(_pixel_data, images), strict=True), 1):
            image = file[0].image
            if image.is_compressed or not image.is_grey:
                risky.append((file, _decoding(file, data)))
            else:
                pixels.update(zip(file, decoder.decode(*_decoding(file, data)), strict=True))
            progress(done / len(files))
    finally:
        pool.shutdown(cancel_futures=True)
    return pixels | _decode_apart(risky) if risky else pixels


def _check(image: Image) -> None:
    count, rows, columns = image.shape
    limits.check_size(rows, columns, count)
    if image.bits_allocated not in (8, 16):
        raise Refusal(
            f"The images have {image.bits_allocated} bits a pixel, which we can't read. {UNCOMPRESSED}"
        )
    if image.bits_allocated == 8 and not image.is_little_endian:  # writers disagree on the pixels' order
        raise Refusal(f"The images are 8-bit big endian, which we can't read. {UNCOMPRESSED}")
    if image.is_compressed and image.syntax not in decoder.PLUGINS:
        name = uid.UID_dictionary.get(image.syntax, ["an unknown or private format"])[0]
        raise Refusal(f"The images are compressed as {name}, which we can't read. {UNCOMPRESSED}")
    if min(image.shape) < 1 or image.samples not in (1, 3):
        raise Refusal(DAMAGED_IMAGE)


def _pixel_data(image: Image) -> bytes:
    size = image.value_count * image.bits_allocated // 8
    if image.is_compressed:
        size = 2 * size + 4096 * image.shape[0]  # compression can make noise larger, but not by this much
    elif image.photometric == "YBR_FULL_422":  # two pixels share their colour
        size = size * 2 // 3
    if not image.is_compressed and not 0 <= image.data.length - size <= MAX_PADDING_BYTES:
        raise Refusal(DAMAGED_IMAGE)
    with image.source.open(whole=True) as file:
        stream = file
        if image.data.deflated_from is not None:
            file.read(image.data.deflated_from)
            stream = inflating(file)
        stream.read(image.data.offset)
        data = stream.read(size)
        read_to_checksum(stream)
        read_to_checksum(file)
    if len(data) < size and not image.is_compressed:
        raise Refusal(DAMAGED_IMAGE)
    return data


def _decoding(frames: list[Frame], data: bytes) -> Decoding:
    image = frames[0].image
    native = uid.ExplicitVRLittleEndian if image.is_little_endian else uid.ExplicitVRBigEndian
    options = dict(zip(("number_of_frames", "rows", "columns"), image.shape, strict=True)) | {
        "samples_per_pixel": image.samples,
        "planar_configuration": int(image.is_planar),
        "photometric_interpretation": image.photometric,
        "bits_allocated": image.bits_allocated,
        "bits_stored": image.bits_stored,
        "pixel_representation": int(image.signed),
        "pixel_keyword": "PixelData",
    }
    indices = [frame.index for frame in frames]
    return image.syntax if image.is_compressed else native, data, indices, options, image.palette


def _decode_apart(files: list[tuple[list[Frame], Decoding]]) -> dict[Frame, np.ndarray]:
    frames = [frame for file, _ in files for frame in file]
    pixel_count = sum(frame.image.value_count // frame.image.shape[0] for frame in frames)
    seconds = DECODER_SECONDS + pixel_count // DECODER_PIXELS_PER_SECOND
    with TemporaryFile() as request, TemporaryFile() as reply:
        pickle.dump(([decoding for _, decoding in files], seconds), request)
        request.seek(0)
        try:
            child = subprocess.run(
                DECODER,
                stdin=request,
                stdout=reply,
                stderr=subprocess.PIPE,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
                timeout=seconds,
            )
        except subprocess.TimeoutExpired as error:
            raise Refusal(UNDECODABLE) from error
        if child.returncode == os.EX_DATAERR or child.returncode < 0:  # or killed by a signal
            raise Refusal(UNDECODABLE)
        if child.returncode:  # our fault, such as a broken install: the upload must not be blamed
            raise RuntimeError(f"the pixel decoder exited with {child.returncode}: {child.stderr[-500:]!r}")
        reply.seek(0)
        try:
            return {frame: np.load(reply) for frame in frames}
        except (EOFError, ValueError) as error:
            raise Refusal(UNDECODABLE) from error
