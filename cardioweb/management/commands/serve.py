import errno
import gc
import logging
import signal
import socket
import sys
import threading
import time
from argparse import ArgumentParser
from collections.abc import Iterable
from contextlib import suppress
from functools import partial
from typing import Any

from django.conf import settings
from django.core.files.storage import storages
from django.core.management import BaseCommand, CommandError
from django.db import Error, connection
from django.utils import timezone

from accounts.erasure import empty_journal
from cardioweb import checks, processes, schema, supervisor
from predictions.models import Heartbeat, Queue

logger = logging.getLogger(__name__)

LOOPBACK = ("127.0.0.1", "localhost")
WEB = "web"
PARTS = (WEB, *Queue.values)
PORT_WAIT_SECONDS = 3


class Command(BaseCommand):
    help = "Migrate, then run the web server and the workers until Ctrl-C or SIGTERM."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000)
        parser.add_argument("--host", default=LOOPBACK[0], help="Anything but loopback needs CARDIOWEB_URL.")
        parser.add_argument("--web-workers", type=int, default=2, help="Web processes (default 2).")
        parser.add_argument("--form-workers", type=int, default=1, help="Workers for forms (default 1).")
        parser.add_argument(
            "--scan-workers", type=int, default=1, help="Workers for scans and files (default 1)."
        )
        parser.add_argument(
            "--only", nargs="+", choices=PARTS, help="Run these parts; other machines run the rest."
        )

    def handle(self, *, host: str, port: int, only: list[str] | None, **options: Any) -> None:
        logging.captureWarnings(True)  # a library's warning can quote a file
        stopping = threading.Event()
        parts = set(only or PARTS)
        counts = {Queue.FORMS: options["form_workers"], Queue.SCANS: options["scan_workers"]}
        if min(options["web_workers"], *counts.values()) < 1:
            raise CommandError("Each part needs at least one worker. Use --only to leave a part out.")
        listener = _listen(host, port) if WEB in parts else None
        storages["default"]  # loaded here, so that the children share its libraries; it connects on first use
        supervisor.run_apart("start-up", partial(_prepare, parts))
        for stop_signal in supervisor.STOP_SIGNALS:
            signal.signal(stop_signal, lambda *_: stopping.set())

        children = [
            supervisor.Child(f"{queue} worker", partial(processes.worker, queue, listener))
            for queue in counts.keys() & parts
            for _ in range(counts[queue])
        ]
        news = f"CardioWeb is ready to work on {' and '.join(sorted(parts))}"
        gc.freeze()  # what is loaded lives for ever, and a collection would unshare its memory
        started = timezone.now()
        try:
            for worker in children:  # they load their models while we load the pages
                worker.keep_running()
            if listener:
                serve_pages = processes.load_web_process(listener)
                children += [
                    supervisor.Child("web server", serve_pages) for _ in range(options["web_workers"])
                ]
                address = settings.SITE_URL or f"http://{host}:{listener.getsockname()[1]}"
                news = f"CardioWeb is ready at {address}/"
            while not stopping.is_set():
                for child in children:
                    child.keep_running()
                with suppress(Error):
                    if news and parts - {WEB} <= Heartbeat.live_queues(since=started):
                        connection.close()
                        self.stdout.write(f"{news} (data in {settings.DATA_DIR}). Ctrl-C stops it.")
                        self.stdout.flush()
                        news = ""
                stopping.wait(0.05 if news else 0.5)
        finally:
            supervisor.stop(children)
        with suppress(Error):
            empty_journal()


def _listen(host: str, port: int) -> socket.socket:
    """The supervisor holds the socket, so requests wait rather than fail while the web server restarts."""
    if host not in LOOPBACK and not settings.DEPLOYED:
        raise CommandError("Set CARDIOWEB_URL before serving beyond this machine: see docs/deploying.md.")
    deadline = time.monotonic() + PORT_WAIT_SECONDS  # a killed supervisor's children take a moment to let go
    while True:
        try:
            return socket.create_server((host, port), backlog=1024)
        except (OSError, OverflowError) as error:
            if getattr(error, "errno", None) != errno.EADDRINUSE or time.monotonic() > deadline:
                raise CommandError(
                    f"Cannot listen on port {port} ({error}). Choose another with --port."
                ) from error
        time.sleep(0.1)


def _prepare(parts: set[str]) -> None:
    is_whole = parts == set(PARTS)
    if not is_whole:
        _refuse(checks.unfit_to_share(serves_pages=WEB in parts))
    _refuse(checks.unreachable())
    try:
        schema.migrate()
    except Error as error:
        why = str(error).partition("\n")[0]
        sys.exit(f"Check DATABASE_URL: the site cannot create or change its tables ({why}).")
    for caution in checks.cautions(serves_pages=WEB in parts, is_whole=is_whole):
        logger.warning("%s", caution)
    if not settings.REDIS_URL:
        Heartbeat.objects.all().delete()  # there is no other machine, so these are an earlier run's


def _refuse(reasons: Iterable[str]) -> None:
    if found := "\n".join(reasons):
        sys.exit(found)
