"""Generated calcium CTs, of the usual size and ten times that, until ready to mark: python -m benchmarks.ct"""

import tempfile
import zipfile
from importlib import import_module
from pathlib import Path

import numpy as np

from benchmarks.scans import time_interfaces

SLICES, SIDE = 60, 512


def generate(path: Path, times: int) -> Path:
    """Thinner slices make it larger."""
    chest, files = (import_module(f"tests.ml.readers.{name}") for name in ("chest", "synthetic"))
    random = np.random.default_rng()
    volume = np.repeat(chest.chest(slices=SLICES, side=SIDE, noise=0), times, axis=0)
    volume += random.integers(-40, 41, volume.shape, np.int16)
    for z, y, x in random.integers((10 * times, 170, 230), (50 * times, 270, 320), (12, 3)):
        volume[z : z + 2 * times, y : y + 6, x : x + 8] = random.integers(150, 600)
    mm = 3 / times
    images = chest.series(volume, intercept=-2048, pitch_mm=mm, SliceThickness=mm)
    path.write_bytes(files.zipped(images, zipfile.ZIP_DEFLATED if times == 1 else zipfile.ZIP_STORED))
    return path


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        time_interfaces(
            (f"{times * SLICES} slices of {SIDE} × {SIDE}", generate(Path(folder, "ct.zip"), times), runs)
            for times, runs in ((1, 5), (10, 1))
        )
