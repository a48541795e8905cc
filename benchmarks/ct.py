"""Generated calcium CTs, and a real chest in thin slices, until ready to mark: python -m benchmarks.ct"""

import tempfile
import zipfile
from importlib import import_module
from pathlib import Path

import numpy as np
from scipy import ndimage

from benchmarks.scans import SHARED, time_interfaces
from ml.readers.exams import Ct
from ml.readers.intake import read_upload

SLICES, SIDE = 60, 512
REAL_CHEST = SHARED / "chest_ct" / "plain_5mm.zip"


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


def thin_chest(path: Path) -> Path:
    """The real chest as 320 slices of 1 mm and 512 × 512, with the grain of such slices."""
    chest, files = (import_module(f"tests.ml.readers.{name}") for name in ("chest", "synthetic"))
    [ct] = read_upload([REAL_CHEST])
    assert isinstance(ct, Ct)
    volume = ndimage.zoom(ct.hounsfield, (5, 2, 2), order=1)
    volume += np.random.default_rng().integers(-40, 41, volume.shape, np.int16)
    spacing_mm = [mm / 2 for mm in ct.pixel_spacing_mm]
    images = chest.series(volume, intercept=-2048, pitch_mm=1, SliceThickness=1, spacing_mm=spacing_mm)
    path.write_bytes(files.zipped(images, zipfile.ZIP_DEFLATED))
    return path


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        time_interfaces(
            (f"{times * SLICES} slices of {SIDE} × {SIDE}", generate(Path(folder, "ct.zip"), times), runs)
            for times, runs in ((1, 5), (10, 1))
        )
        if REAL_CHEST.exists():
            time_interfaces([("A whole chest of 320 slices", thin_chest(Path(folder, "chest.zip")), 3)])
