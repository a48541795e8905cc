"""Reads the stored pixel values of the frames that were chosen."""

import os
import pickle
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from tempfile import TemporaryFile
from typing import IO, BinaryIO, cast

import numpy as np
from pydicom import Dataset, uid
from pydicom.encaps import generate_frames, itemize_fragment

from ml.readers import limits
from ml.readers.archives.sources import CHUNK_BYTES, DAMAGED_IMAGE, read_to_checksum
from ml.readers.dicom import decoder
from ml.readers.dicom.frames import Frame, Image
from ml.readers.dicom.streams import inflating
from ml.readers.grouping import grouped
from ml.refusal import Refusal
from ml.wording import gettext_noop, sentences

DECODER = [sys.executable, "-P", decoder.__file__]
MAX_PADDING_BYTES = 256
DECODER_SECONDS = 30
DECODER_PIXELS_PER_SECOND = 1_000_000  # allowed on top: well under the slowest codec's speed

LOSSY = {uid.JPEGBaseline8Bit, uid.JPEGExtended12Bit, uid.JPEGLSNearLossless, uid.JPEG2000, uid.HTJ2K}
UNCOMPRESSED = gettext_noop(
    "Ask the hospital for a new disc or download, with the original images uncompressed."
)
UNDECODABLE = sentences(gettext_noop("An image could not be opened, and is probably damaged."), UNCOMPRESSED)
UNKNOWN_FORMAT = sentences(gettext_noop("The images are saved in a way that we can't read."), UNCOMPRESSED)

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
        limits.check_size(*image.shape[1:], image.shape[0])
        check_encoding(image)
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


def check_encoding(image: Image) -> None:
    if image.bits_allocated not in (8, 16):
        raise Refusal(UNKNOWN_FORMAT)
    if image.bits_allocated == 8 and not image.is_little_endian:  # writers disagree on the pixels' order
        raise Refusal(UNKNOWN_FORMAT)
    if image.is_compressed and image.syntax not in decoder.PLUGINS:
        raise Refusal(UNKNOWN_FORMAT)
    if min(image.shape) < 1 or image.samples not in (1, 3):
        raise Refusal(DAMAGED_IMAGE)


def frame_streams(image: Image) -> Iterator[bytes]:
    """Each frame as it is stored, without holding the others. pydicom raises ValueError for damage."""
    count, size = image.shape[0], _size(image)
    with _opened(image) as stream:
        if not image.is_compressed:
            for _ in range(count):
                if len(frame := stream.read(size // count)) < size // count:
                    raise Refusal(DAMAGED_IMAGE)
                yield frame
            return
        with TemporaryFile() as fragments:  # which are read twice, and may be in a zip
            # Offset tables are often wrong, so an empty one takes this one's place.
            stream.read(min(size, int.from_bytes(stream.read(8)[4:], "little")))
            fragments.write(itemize_fragment(b""))
            while fragments.tell() < size and (chunk := stream.read(CHUNK_BYTES)):
                fragments.write(chunk)
            fragments.seek(0)
            found = 0
            for frame in generate_frames(cast("BinaryIO", fragments), number_of_frames=count):
                if (found := found + 1) > count:
                    break
                yield frame
        if found != count:
            raise Refusal(DAMAGED_IMAGE)


def _pixel_data(image: Image) -> bytes:
    size = _size(image)
    with _opened(image) as stream:
        data = stream.read(size)
    if len(data) < size and not image.is_compressed:
        raise Refusal(DAMAGED_IMAGE)
    return data


def _size(image: Image) -> int:
    """Of its pixel data in bytes, or the most that it can be if it is compressed."""
    size = image.value_count * image.bits_allocated // 8
    if image.is_compressed:
        return 2 * size + 4096 * image.shape[0]  # compression can make noise larger, but not by this much
    if image.photometric == "YBR_FULL_422":  # two pixels share their colour
        size = size * 2 // 3
    if not 0 <= image.data.length - size <= MAX_PADDING_BYTES:
        raise Refusal(DAMAGED_IMAGE)
    return size


@contextmanager
def _opened(image: Image) -> Iterator[IO[bytes]]:
    """At the start of its pixel data."""
    with image.source.open(whole=True) as file:
        stream = file
        if image.data.deflated_from is not None:
            file.read(image.data.deflated_from)
            stream = inflating(file)
        stream.read(image.data.offset)
        yield stream
        read_to_checksum(stream)
        read_to_checksum(file)


def options_of(image: Image) -> decoder.Options:
    return dict(zip(("number_of_frames", "rows", "columns"), image.shape, strict=True)) | {
        "samples_per_pixel": image.samples,
        "planar_configuration": int(image.is_planar),
        "photometric_interpretation": image.photometric,
        "bits_allocated": image.bits_allocated,
        "bits_stored": image.bits_stored,
        "pixel_representation": int(image.signed),
        "pixel_keyword": "PixelData",
    }


def _decoding(frames: list[Frame], data: bytes) -> Decoding:
    image = frames[0].image
    return image.decoder_syntax, data, [frame.index for frame in frames], options_of(image), image.palette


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
