"""What `serve` runs: a web process, and a Celery worker for a queue."""

import asyncio
import os
import resource
import signal
import socket
from collections.abc import Callable
from contextlib import suppress

from celery.signals import worker_ready

from cardioweb import celery_app

# On a busy machine forms go first, or pages that poll for a result would starve the worker that makes it.
NICENESS = {"forms": 0, "web": 5, "scans": 10}


def load_web_process(listener: socket.socket) -> Callable[[], None]:
    """Loads the pages here, once, for every process that is forked to run what this returns."""
    from cardioweb.web import server
    from cardioweb.wsgi import application

    def run() -> None:
        os.nice(NICENESS["web"])
        with suppress(ValueError):  # each slow upload takes a socket and a spool, and 1,024 is usual
            _, most_files = resource.getrlimit(resource.RLIMIT_NOFILE)
            resource.setrlimit(resource.RLIMIT_NOFILE, (most_files, most_files))
        asyncio.run(server.serve(application, listener))

    return run


def worker(queue: str, listener: socket.socket | None) -> None:
    """Celery's embedded worker. Its stand-alone one would answer a hang-up by running `serve` again."""
    from celery.app.trace import setup_worker_optimizations
    from celery.worker import state

    if listener:
        listener.close()
    os.nice(NICENESS[queue])
    signal.signal(signal.SIGTERM, lambda *_: setattr(state, "should_stop", 0))  # after the job in hand
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # `serve` has run them
    name = f"{queue}.{os.getpid()}@{socket.gethostname()}"
    setup_worker_optimizations(celery_app, name)
    celery_app.WorkController(
        queues=[queue],
        hostname=name,
        pool_cls="solo",  # it never forks, which the models' thread pools would not survive
        ready_callback=lambda consumer: worker_ready.send(sender=consumer),
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
