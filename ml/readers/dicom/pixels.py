"""Reads the stored pixel values of the frames that were chosen."""

import os
import pickle
import struct
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO

import numpy as np

from ml.readers import limits
from ml.readers.archives.sources import DAMAGED_IMAGE, read_to_checksum
from ml.readers.dicom.beats import grouped, split
from ml.readers.dicom.frames import Frame, Image
from ml.readers.dicom.header import ITEM, SEQUENCE_END, UNDEFINED, inflating
from ml.refusal import Refusal

DECODER = [sys.executable, "-P", str(Path(__file__).with_name("decoder.py"))]
MAX_PADDING_BYTES = 256
DECODER_SECONDS = 30
DECODER_PIXELS_PER_SECOND = 1_000_000  # allowed on top: a tenth of the slowest codec's speed

SYNTAX = "1.2.840.10008.1.2."
CODECS = {
    SYNTAX + "5": "rle",
    **{SYNTAX + end: "jpeg" for end in ("4.50", "4.51", "4.57", "4.70")},
    **{SYNTAX + end: "jpeg-ls" for end in ("4.80", "4.81")},
    **{SYNTAX + end: "jpeg-2000" for end in ("4.90", "4.91", "4.201", "4.202", "4.203")},
}
LOSSY = {SYNTAX + end for end in ("4.50", "4.51", "4.81", "4.91", "4.203")}
STREAM_STARTS = (b"\xff\xd8\xff", b"\xff\x4f\xff\x51", b"\0\0\0\x0cjP")
UNCOMPRESSED = "Ask the hospital for the original images in uncompressed DICOM."
UNDECODABLE = f"A compressed image could not be decoded, and is probably damaged. {UNCOMPRESSED}"


def read_pixels(
    frames: list[Frame], budget: limits.Budget, progress: Callable[[float], None]
) -> dict[Frame, np.ndarray]:
    """Each frame's stored values, before rescaling."""
    files = grouped(frames, lambda frame: frame.image)
    for image in (file[0].image for file in files):
        _check(image)
    budget.pixels.spend(sum(int(np.prod(file[0].image.shape)) for file in files))
    pixels: dict[Frame, np.ndarray] = {}
    compressed: dict[Frame, bytes] = {}
    pool = ThreadPoolExecutor(2)  # inflating a zip releases the interpreter
    try:
        for done, found in enumerate(pool.map(_read_file, files), 1):
            for frame, content in found.items():
                if isinstance(content, bytes):
                    compressed[frame] = content
                else:
                    pixels[frame] = content
            progress(done / len(files))
    finally:
        pool.shutdown(cancel_futures=True)
    return pixels | _decode(compressed) if compressed else pixels


def _check(image: Image) -> None:
    count, rows, columns = image.shape
    limits.check_size(rows, columns, count)
    if image.bits_allocated not in (8, 16):
        raise Refusal(
            f"The images have {image.bits_allocated} bits a pixel, which we can't read. {UNCOMPRESSED}"
        )
    if image.bits_allocated == 8 and image.data.byte_order == ">":  # writers disagree on the pixels' order
        raise Refusal(f"The images are 8-bit big endian, which we can't read. {UNCOMPRESSED}")
    if image.data.length == UNDEFINED and image.syntax not in CODECS:
        from pydicom.uid import UID_dictionary  # slow to import, and seldom needed

        name = UID_dictionary.get(image.syntax, ["an unknown or private format"])[0]
        raise Refusal(f"The images are compressed as {name}, which we can't read. {UNCOMPRESSED}")


def _read_file(frames: list[Frame]) -> dict[Frame, np.ndarray | bytes]:
    image = frames[0].image
    count, rows, columns = image.shape
    frame_bytes = rows * columns * image.bits_allocated // 8
    found: dict[Frame, np.ndarray | bytes]
    with image.source.open(whole=True) as file:
        stream = file
        if image.data.deflated_from is not None:
            file.read(image.data.deflated_from)
            stream = inflating(file)
        if image.data.length == UNDEFINED:
            stream.read(image.data.offset)
            streams = _streams(stream, count, frame_bytes)
            found = {frame: streams[frame.index] for frame in frames}
        elif 0 <= image.data.length - count * frame_bytes <= MAX_PADDING_BYTES:
            data = _exactly(stream, image.data.offset + count * frame_bytes)
            values = _values(memoryview(data)[image.data.offset :], image, image.data.byte_order)
            found = {frame: values[frame.index] for frame in frames}
        else:
            raise Refusal(DAMAGED_IMAGE)
        read_to_checksum(stream)
        read_to_checksum(file)
    return found


def _exactly(stream: IO[bytes], size: int) -> bytes:
    data = stream.read(size)
    if len(data) != size:
        raise Refusal(DAMAGED_IMAGE)
    return data


def _streams(stream: IO[bytes], count: int, frame_bytes: int) -> list[bytes]:
    """Each frame's compressed stream. Offset tables are often absent or wrong, so they aren't used."""
    room = count * (2 * frame_bytes + 4096)  # compression can make noise larger, but not by this much
    fragments: list[bytes] = []
    while True:
        group, element, length = struct.unpack("<HHI", _exactly(stream, 8))
        if group << 16 | element == SEQUENCE_END:
            break
        room -= length + 64
        if group << 16 | element != ITEM or room < 0:
            raise Refusal(DAMAGED_IMAGE)
        fragments.append(_exactly(stream, length))
    fragments = fragments[1:]
    if len(fragments) > count:
        pieces = split(fragments, lambda _, fragment: count > 1 and fragment.startswith(STREAM_STARTS))
        fragments = [b"".join(piece) for piece in pieces]
    if len(fragments) != count:
        raise Refusal(DAMAGED_IMAGE)
    return fragments


def _values(data: bytes | memoryview, image: Image, byte_order: str) -> np.ndarray:
    kind = f"{'i' if image.signed else 'u'}{image.bits_allocated // 8}"
    values = np.frombuffer(data, byte_order + kind).astype(kind, copy=False).reshape(-1, *image.shape[1:])
    if spare := image.bits_allocated - image.bits_stored:  # they may hold an overlay, or lack the sign
        values = values << spare
        values >>= spare
    return values


def _decode(streams: dict[Frame, bytes]) -> dict[Frame, np.ndarray]:
    jobs = [
        (CODECS[frame.image.syntax], stream, *frame.image.shape[1:], frame.image.bits_allocated // 8)
        for frame, stream in streams.items()
    ]
    seconds = DECODER_SECONDS + sum(job[2] * job[3] for job in jobs) // DECODER_PIXELS_PER_SECOND
    with TemporaryFile() as request, TemporaryFile() as reply:
        pickle.dump((jobs, seconds), request)
        request.seek(0)
        try:
            status = subprocess.run(
                DECODER,
                stdin=request,
                stdout=reply,
                env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
                timeout=seconds,
            ).returncode
        except subprocess.TimeoutExpired as error:
            raise Refusal(UNDECODABLE) from error
        if status == os.EX_DATAERR or status < 0:  # or killed by a signal
            raise Refusal(UNDECODABLE)
        if status:  # our fault, such as a broken install: the upload must not be blamed
            raise RuntimeError(f"the pixel decoder exited with status {status}")
        reply.seek(0)
        return {
            frame: _values(_exactly(reply, rows * columns * size), frame.image, "<")[0]
            for frame, (_, _, rows, columns, size) in zip(streams, jobs, strict=True)
        }
