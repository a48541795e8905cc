"""Keeps a set of child processes running, and stops them all together.

They are forked from a process that has loaded the site, so they start at once and share its memory. That
process must hold no connection, or its children would read each other's answers from it.
"""

import logging
import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from multiprocessing.process import BaseProcess

from django.db import connections
from setproctitle import setproctitle

logger = logging.getLogger(__name__)

RESTART_PAUSE_SECONDS = 1
STOP_GRACE_SECONDS = 5
STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)

# Only the supervisor keeps this pipe open for writing, so all children see at once that it has died.
_lifeline, _supervisors_end = os.pipe()


@dataclass
class Child:
    name: str
    run: Callable[[], None]
    process: BaseProcess | None = field(default=None, init=False)
    started_at: float = field(default=0, init=False)

    def keep_running(self) -> None:
        if self.process:
            if self.process.is_alive() or time.monotonic() - self.started_at < RESTART_PAUSE_SECONDS:
                return
            logger.warning(
                "The %s stopped with status %s; starting it again.", self.name, self.process.exitcode
            )
        connections.close_all()
        self.started_at = time.monotonic()
        self.process = multiprocessing.get_context("fork").Process(target=self._in_child)
        self.process.start()

    def _in_child(self) -> None:
        setproctitle(f"cardioweb {self.name}")
        for stop_signal in STOP_SIGNALS:  # a terminal signals us all, and the supervisor passes it on
            signal.signal(stop_signal, signal.SIG_DFL if stop_signal == signal.SIGTERM else signal.SIG_IGN)
        os.close(_supervisors_end)
        threading.Thread(target=_stop_with_supervisor, daemon=True).start()
        self.run()


def run_apart(name: str, step: Callable[[], None]) -> None:
    """In a process of its own, with which any connection that it opens ends. If it fails, we exit too."""
    child = Child(name, step)
    child.keep_running()
    assert child.process
    try:
        child.process.join()
    finally:
        stop([child])
    if child.process.exitcode:
        sys.exit(1)


def stop(children: list[Child]) -> None:
    """A job that is cut off here is sent again by the sweeper."""
    processes = [child.process for child in children if child.process]
    for process in processes:
        process.terminate()
    deadline = time.monotonic() + STOP_GRACE_SECONDS
    for process in processes:
        process.join(max(0, deadline - time.monotonic()))
        process.kill()
        process.join()


def _stop_with_supervisor() -> None:
    """As `stop` would, had the supervisor not been killed."""
    os.read(_lifeline, 1)
    os.kill(os.getpid(), signal.SIGTERM)
    time.sleep(STOP_GRACE_SECONDS)
    os.kill(os.getpid(), signal.SIGKILL)
