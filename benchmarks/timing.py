import statistics
import time
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")


def wait_for(check: Callable[[], T | None], what: str, seconds: float = 90) -> T:
    deadline = time.monotonic() + seconds
    while not (found := check()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"Gave up waiting for {what}.")
        time.sleep(0.05)
    return found


def seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def report(label: str, times: Sequence[float]) -> None:
    median, slow = statistics.median(times), statistics.quantiles(times, n=20, method="inclusive")[-1]
    print(f"{label:58} median {median * 1000:8.2f} ms   95th percentile {slow * 1000:8.2f} ms", flush=True)


def repeat(label: str, action: Callable[[], object], times: int = 60) -> float:
    taken = [seconds(action) for _ in range(times)]
    report(label, taken)
    return statistics.median(taken)
