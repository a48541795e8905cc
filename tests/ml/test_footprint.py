"""What a process pays for using the library. Each test needs a process of its own."""

import os
import subprocess
import sys
from pathlib import Path

import ml


def printed_by(script):
    env = {"PATH": os.environ["PATH"], "OPENBLAS_NUM_THREADS": "1"}
    root = Path(ml.__file__).parents[1]
    return subprocess.check_output([sys.executable, "-c", script], cwd=root, env=env, text=True).split()


def test_loading_a_model_starts_no_telemetry_thread_and_no_filter_library():
    script = """
import os, sys
from ml.ecg import analysis, model
model.load()
print(len(os.listdir("/proc/self/task")), "onnxruntime" in sys.modules, "scipy.signal" in sys.modules)
"""
    assert printed_by(script) == ["1", "True", "False"]


def test_what_a_thread_has_freed_goes_back_to_the_system():
    script = """
import threading, psutil
from ml import memory
def job():
    bytes(30_000_000)  # after this, glibc takes smaller blocks from a heap
    frames = [b"x" * 100_000 for _ in range(500)]
memory.share_one_heap()
before = psutil.Process().memory_info().rss
thread = threading.Thread(target=job)
thread.start()
thread.join()
print(psutil.Process().memory_info().rss - before)
memory.give_back()
print(psutil.Process().memory_info().rss - before)
"""
    held, kept = map(int, printed_by(script))
    assert held > 40e6 and kept < 5e6
