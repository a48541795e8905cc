"""Cine MRI: python -m benchmarks.mri

First from zip to numbers with the models loaded, beside the bare forward pass of a U-Net of nnU-Net's size,
both on two threads. Then generated studies, of the usual size and ten times that, through each interface.
"""

import multiprocessing
import secrets
import statistics
import tempfile
import time
import zipfile
from concurrent.futures import ProcessPoolExecutor
from importlib import import_module
from pathlib import Path

import numpy as np
import psutil

from benchmarks.peak import with_peak_megabytes
from benchmarks.scans import REAL_CINES, Timed, only_exam, time_interfaces
from ml.mri.analysis import analyse, warm_up
from ml.readers.exams import Cine

THREADS = 2
BASELINE_FRAMES = 16


def baseline_seconds_per_frame() -> float:
    """At its best batch size. Its cost per frame is constant, so a sample of frames stands for a study."""
    import torch
    from monai.networks.nets import DynUNet

    torch.set_num_threads(THREADS)
    network = DynUNet(2, 1, 4, [3] * 6, [1] + [2] * 5, [2] * 5, filters=[32, 64, 128, 256, 512, 512]).eval()
    frames, medians = torch.randn(BASELINE_FRAMES, 1, 256, 224), []
    with torch.inference_mode():
        for size in (1, 4):
            times = []
            for batch in frames.split(size):
                start = time.perf_counter()
                network(batch)
                times.append((time.perf_counter() - start) / size)
            medians.append(statistics.median(times))
    return min(medians)


def one_run(study: Path) -> tuple[int, float, float]:
    start = time.perf_counter()
    cine = only_exam(study)
    assert isinstance(cine, Cine)
    read = time.perf_counter()
    analyse(cine)
    return cine.pixels.shape[0] * cine.pixels.shape[1], read - start, time.perf_counter() - start


def time_study(study: Path, runs: int) -> tuple[np.ndarray, float]:
    warm_up()
    return with_peak_megabytes(
        psutil.Process(), lambda: np.median([one_run(study) for _ in range(runs)], axis=0)
    )


def generate(folder: Path, *, slices: int, phases: int, runs: int) -> Timed:
    phantom, files = (import_module(f"tests.ml.{name}") for name in ("mri.phantom", "readers.synthetic"))
    pitch_mm, pixel_mm, path = 100 / slices, 1.4, folder / f"{slices}x{phases}.zip"
    heart = phantom.beating_heart(
        slices=slices,
        phases=phases,
        shape=(256, 256),
        pixel_mm=pixel_mm,
        pitch_mm=pitch_mm,
        seed=secrets.randbits(32),
    )
    images = files.stack(heart.cine.pixels, spacing_mm=(pixel_mm, pixel_mm), pitch_mm=pitch_mm)
    path.write_bytes(files.zipped(images, zipfile.ZIP_STORED))
    return f"Generated, {slices * phases} frames", path, runs


def beside_the_baseline(studies: list[Timed]) -> None:
    per_frame = baseline_seconds_per_frame()
    print(f"Baseline: {1000 * per_frame:.0f} ms a frame.")
    print(f"{'study':32}runs  frames  reading s  total s  baseline s  times faster  peak MB")
    for label, study, runs in studies:
        # A fresh process, so that its memory is a worker's and not PyTorch's.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as worker:
            (frames, reading, total), peak = worker.submit(time_study, study, runs).result()
        baseline = frames * per_frame
        print(
            f"{label:32}{runs:4}{frames:8.0f}{reading:11.2f}{total:9.2f}"
            f"{baseline:12.1f}{baseline / total:14.0f}{peak:9.0f}",
            flush=True,
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        generated = [
            generate(Path(scratch), slices=10, phases=25, runs=3),
            generate(Path(scratch), slices=25, phases=100, runs=1),
        ]
        beside_the_baseline([*((path.name, path, 7) for path in REAL_CINES), *generated])
        time_interfaces(generated)
