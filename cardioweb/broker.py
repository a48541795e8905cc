"""Kombu's filesystem transport, made safe and prompt.

The stock writer creates a message's file before filling it, the stock reader exits on an empty one, and it
finds new ones only by polling.
"""

import logging
import os
import select
import time
import uuid
from contextlib import suppress
from functools import cache
from pathlib import Path
from queue import Empty
from typing import Any

from kombu.transport import filesystem
from kombu.utils.json import dumps, loads

logger = logging.getLogger(__name__)

LONGEST_WAIT_SECONDS = 1


class Channel(filesystem.Channel):
    def _put(self, queue: str, payload: Any, **kwargs: Any) -> None:  # type: ignore[override]
        draft = Path(self.data_folder_out) / f"{time.time_ns()}_{uuid.uuid4()}.draft"
        draft.write_text(dumps(payload))
        draft.rename(draft.with_suffix(f".{queue}.msg"))
        with suppress(BlockingIOError):  # it has been rung enough
            os.write(_bell(self.control_folder, queue), b"!")

    def _get(self, queue: str, timeout: Any = None) -> Any:
        """Waits a moment for the bell if there is no message."""
        with suppress(Empty):
            return self._take(queue)
        bell = _bell(self.control_folder, queue)
        if select.select([bell], [], [], LONGEST_WAIT_SECONDS)[0]:
            with suppress(BlockingIOError):  # another worker heard it first
                os.read(bell, 2**16)
        return self._take(queue)

    def _take(self, queue: str) -> Any:
        folder = Path(self.data_folder_in)
        for name in sorted(os.listdir(folder)):  # noqa: PTH208 (a backlog makes paths costly)
            if name.endswith(f".{queue}.msg"):
                try:
                    content = (folder / name).read_text()
                    (folder / name).unlink()  # only one worker can
                    return loads(content)
                except FileNotFoundError:
                    continue
                except ValueError:
                    (folder / name).unlink(missing_ok=True)
                    logger.warning("Dropped an unreadable message; the sweeper will send its job again.")
        raise Empty


class Transport(filesystem.Transport):
    Channel = Channel
    polling_interval = 0  # the channel waits


@cache
def _bell(folder: Path, queue: str) -> int:
    """A named pipe. Open for both reading and writing, it neither blocks nor ends."""
    folder.mkdir(exist_ok=True)
    with suppress(FileExistsError):
        os.mkfifo(folder / f"{queue}.bell", 0o600)
    return os.open(folder / f"{queue}.bell", os.O_RDWR | os.O_NONBLOCK)
