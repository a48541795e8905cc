"""A trial prepares its input, does its work `with` the stopwatch, and then checks that the work was done."""

import os
import statistics
import time
from collections.abc import Callable, Iterable
from typing import NamedTuple

from benchmarks.site import Site

TIMES = (1, 10)


class Stopwatch:
    def __init__(self, site: Site, *, on_processor: bool) -> None:
        self.site, self.on_processor = site, on_processor

    def __enter__(self) -> None:
        self.started = self._now()

    def __exit__(self, *error: object) -> None:
        self.seconds = self._now() - self.started

    def _now(self) -> float:
        if self.on_processor:  # of the site, this process and the commands that it has run
            return self.site.processor_seconds() + sum(os.times()[:4])
        return time.perf_counter()


Trial = Callable[[Stopwatch], None]


class Row(NamedTuple):
    feature: str
    size: str
    page: Trial | None = None
    api: Trial | None = None
    command: Trial | None = None


def expect(is_so: object, what: str) -> None:
    if not is_so:
        raise RuntimeError(f"Expected {what}.")


def print_table(rows: Iterable[Row], stopwatch: Stopwatch, runs: int) -> None:
    def seconds(trial: Trial) -> float:
        trial(stopwatch)
        return stopwatch.seconds

    print("| Feature | Size | Page, ms | API, ms | Command, ms |\n|---|---|---|---|---|")
    for row in rows:
        cells = [
            f"{1000 * statistics.median(seconds(trial) for _ in range(runs)):,.0f}" if trial else ""
            for trial in (row.page, row.api, row.command)
        ]
        print(f"| {' | '.join([row.feature, row.size, *cells])} |", flush=True)
