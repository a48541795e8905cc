"""Decodes compressed frames, as a program of its own, so that a native crash takes nothing else down.

Reads a pickled (frames, seconds) from standard input, each frame (codec, stream, rows, columns, bytes a
pixel). Writes their little-endian pixels to standard output. It imports nothing of ours, to start quickly.
"""

import os
import pickle
import resource
import struct
import sys
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import imagecodecs
import numpy as np

MAX_MEMORY_BYTES = 2 * 1024**3
END_MARKER = b"\xff\xd9"
MAX_PADDING_BYTES = 16
FILLER = bytes(range(0x35, 0xF5, 12))  # any varied bytes that are no marker


def decode(codec: str, stream: bytes, rows: int, columns: int, size: int) -> bytes:
    if codec == "rle":
        return _rle(stream, rows * columns, size)
    # The libraries fill in the rest of a stream that is cut short, and say nothing.
    end = stream.rfind(END_MARKER, -MAX_PADDING_BYTES)
    if end < 0:
        raise ValueError("the stream is cut short")
    pixels = {"jpeg": _jpeg, "jpeg-ls": _jpeg_ls, "jpeg-2000": _jpeg_2000}[codec](stream[:end])
    if pixels.shape != (rows, columns) or pixels.itemsize > size:
        raise ValueError("the stream is not the image that the header describes")
    return pixels.astype(f"<u{size}").tobytes()


def _jpeg(body: bytes) -> np.ndarray:
    """An intact stream ends where its image does: more data changes nothing, and its last bytes matter."""
    pixels = imagecodecs.jpeg8_decode(body + END_MARKER)

    def decodes_alike(altered: bytes) -> bool:
        try:
            return np.array_equal(pixels, imagecodecs.jpeg8_decode(altered + END_MARKER))
        except imagecodecs.Jpeg8Error:
            return False

    if not decodes_alike(body + FILLER):
        raise ValueError("the data ends before the image")
    cut = body[:-MAX_PADDING_BYTES]
    # Missing data is read as zeros, which is also how a blank corner can be coded.
    if decodes_alike(cut) and decodes_alike(cut + FILLER):
        raise ValueError("the image ends before the data")
    return pixels


def _jpeg_ls(body: bytes) -> np.ndarray:
    return imagecodecs.jpegls_decode(body + END_MARKER)


def _jpeg_2000(body: bytes) -> np.ndarray:
    # Any bytes decode to something, but coded data never holds a blank stretch such as a bad sector leaves.
    if bytes(128) in body.rstrip(b"\0"):
        raise ValueError("part of the stream is blank")
    return imagecodecs.jpeg2k_decode(body + END_MARKER)


def _rle(stream: bytes, count: int, size: int) -> bytes:
    segments, *offsets = struct.unpack_from("<16I", stream)
    if segments != size:
        raise ValueError("the stream is not the image that the header describes")
    pixels = np.empty((count, size), np.uint8)
    for byte, (start, end) in enumerate(pairwise([*offsets[:size], len(stream)]), 1):
        plane = imagecodecs.packbits_decode(stream[start:end])
        if not count <= len(plane) <= count + 1:
            raise ValueError("a segment has the wrong length")
        pixels[:, -byte] = np.frombuffer(plane, np.uint8, count)  # the most significant byte comes first
    return pixels.tobytes()


def _decode_or_exit(frame: tuple[str, bytes, int, int, int]) -> bytes:
    try:
        return decode(*frame)
    except Exception:  # each library has errors of its own
        os._exit(os.EX_DATAERR)


def main() -> None:
    frames, seconds = pickle.load(sys.stdin.buffer)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core file would hold the images
    resource.setrlimit(resource.RLIMIT_CPU, (2 * seconds,) * 2)  # ends a hang that outlives its parent
    if sys.platform == "linux":  # a stream can declare any size; macOS doesn't enforce this limit
        resource.setrlimit(resource.RLIMIT_DATA, (MAX_MEMORY_BYTES, MAX_MEMORY_BYTES))
    with ThreadPoolExecutor(2) as pool:
        sys.stdout.buffer.writelines(pool.map(_decode_or_exit, frames))


if __name__ == "__main__":
    main()
