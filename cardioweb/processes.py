"""What `serve` runs: gunicorn, and a Celery worker for a queue."""

import logging
import os
import socket
from typing import Any

from django.core.handlers.wsgi import WSGIHandler

from cardioweb import celery_app

THREADS = 4


def web_server(listener: socket.socket, workers: int) -> None:
    from gunicorn.app.base import BaseApplication
    from gunicorn.glogging import Logger

    from cardioweb.wsgi import application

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
    if listener:
        listener.close()
    os.environ["CELERY_SKIP_CHECKS"] = "1"  # `serve` has run them
    # The solo pool never forks, which the models' thread pools would not survive.
    celery_app.Worker(
        queues=[queue],
        hostname=f"{queue}.{os.getpid()}@{socket.gethostname()}",
        pool_cls="solo",
        quiet=True,
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    ).start()
