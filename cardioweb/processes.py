"""What `serve` runs: gunicorn, and a Celery worker for a queue."""

import logging
import os
import signal
import socket
from typing import Any

from celery.signals import worker_ready
from django.core.handlers.wsgi import WSGIHandler

from cardioweb import celery_app

THREADS = 4
# On a busy machine forms go first, or pages that poll for a result would starve the worker that makes it.
NICENESS = {"forms": 0, "web": 5, "scans": 10}


def web_server(listener: socket.socket, workers: int) -> None:
    from gunicorn.app.base import BaseApplication
    from gunicorn.glogging import Logger

    from cardioweb.wsgi import application

    os.nice(NICENESS["web"])

    class OurLogs(Logger):
        def setup(self, cfg: Any) -> None:
            self.loglevel = logging.WARNING
            self.error_log.propagate = True

    class Server(BaseApplication):
        def load_config(self) -> None:
            options = {
                "bind": f"fd://{listener.detach()}",
                "workers": workers,
                "threads": THREADS,
                "graceful_timeout": 3,
                "logger_class": OurLogs,
                "proc_name": "cardioweb",
                "control_socket_disable": True,
            }
            for name, value in options.items():
                self.cfg.set(name, value)

        def load(self) -> WSGIHandler:
            return application

    Server().run()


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
