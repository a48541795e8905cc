"""Generated ECGs, of the usual length and ten times that, and any files given: python -m benchmarks.ecg [FILE...]

First in a warm process, from the file to its findings and on to its boxed parts; then through each interface.
"""

import sys
import tempfile
import time
from functools import partial
from importlib import import_module
from pathlib import Path

import numpy as np

from benchmarks.scans import only_exam, print_medians, time_interfaces
from ml.ecg.analysis import analyse
from ml.ecg.attention import attended
from ml.ecg.model import load
from ml.readers.exams import Ecg


def generate(path: Path, seconds: int) -> Path:
    recordings, random = import_module("tests.ml.readers.recordings"), np.random.default_rng()
    gaps = random.uniform(0.7, 1) + random.normal(0, 0.02, 30)
    leads = recordings.heartbeats(gaps, seconds=seconds, seed=random.integers(2**32))
    path.write_bytes(recordings.dicom(recordings.group(leads)))
    return path


def in_process(path: Path) -> dict[str, float]:
    started = time.perf_counter()
    ecg = only_exam(path)
    if not isinstance(ecg, Ecg):
        raise SystemExit(f"{path} gave no ECG.")
    analysis = analyse(ecg, load())
    found = time.perf_counter()
    attended(load(), analysis.beats, ecg.in_millivolts, "normal")
    return {
        "to findings ms": 1000 * (found - started),
        "boxed parts ms": 1000 * (time.perf_counter() - found),
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        files = {
            f"{length} s at 500 Hz": generate(Path(folder, f"{length}.dcm"), length) for length in (10, 100)
        }
        files |= {name: Path(name) for name in sys.argv[1:]}
        for label, path in files.items():
            print_medians(label, partial(in_process, path), 31)
        time_interfaces((label, path, 5) for label, path in files.items())


if __name__ == "__main__":
    main()
