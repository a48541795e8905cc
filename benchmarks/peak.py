import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import TypeVar

import psutil

T = TypeVar("T")


def with_peak_megabytes(process: psutil.Process, action: Callable[[], T]) -> tuple[T, float]:
    """The most that the process and its children held meanwhile, sampled every 50 ms."""
    done = threading.Event()

    def watch() -> float:
        peak = 0
        while not done.wait(0.05):
            with suppress(psutil.NoSuchProcess):
                peak = max(peak, sum(each.memory_info().rss for each in [process, *process.children()]))
        return peak / 1e6

    with ThreadPoolExecutor(1) as watcher:
        peak = watcher.submit(watch)
        try:
            outcome = action()
        finally:
            done.set()
        return outcome, peak.result()
