"""Keeps a set of child processes running, and stops them all together.

They are forked from a process that has loaded the site, so they start at once and share its memory.
"""

import logging
import multiprocessing
import os
import signal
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
        connections.close_all()  # a connection cannot be shared with a child
        self.started_at = time.monotonic()
        self.process = multiprocessing.get_context("fork").Process(target=self._in_child)
        self.process.start()

    def _in_child(self) -> None:
        setproctitle(f"cardioweb {self.name}")
        for stop_signal in STOP_SIGNALS:  # a terminal signals us all, and the supervisor passes it on
            signal.signal(stop_signal, signal.SIG_DFL if stop_signal == signal.SIGTERM else signal.SIG_IGN)
        threading.Thread(target=_stop_with_parent, daemon=True).start()
        self.run()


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


def _stop_with_parent() -> None:
    """Or a supervisor that was killed would leave its port taken."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os.kill(os.getpid(), signal.SIGTERM)
