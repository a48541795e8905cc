"""Each breaks something on entry, and puts it right on exit unless the site must do that itself."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

import psutil

from benchmarks.faults.mail import MailServer
from benchmarks.services import Server, Services
from benchmarks.site import Site
from benchmarks.timing import wait_for

Breakage = Callable[[], AbstractContextManager[None]]
CUTTING_EMAILS_SHORT = ("kill the scans worker", "kill the whole site", "restart the mail server")


def for_site(site: Site, services: Services | None, mail: MailServer) -> dict[str, Breakage]:
    breakages: dict[str, Breakage] = {
        "kill the forms worker": partial(_worker_killed, site, "forms"),
        "kill the scans worker": partial(_worker_killed, site, "scans"),
        "kill the web processes": partial(_web_killed, site),
        "kill the whole site": partial(_site_killed, site),
        "restart the mail server": partial(_server_killed, mail),
    }
    if services:
        return breakages | {
            "restart Redis": partial(_server_killed, services.redis),
            "restart PostgreSQL": partial(_server_killed, services.database),
            "restart the file store": partial(_server_killed, services.store),
        }
    return breakages | {
        "break the broker": partial(_folder_broken, site.data / "broker"),
        "lock the database": partial(_database_locked, site.data / "cardioweb.sqlite3"),
        "break the file store": partial(_folder_broken, site.data / "files"),
    }


def link_folders(site: Site) -> None:
    """Before the first start. A link can be swapped in one step, so no process can make the folder anew."""
    for name in ("broker", "files"):
        (site.data / f"{name}.real").mkdir(parents=True)
        (site.data / name).symlink_to(f"{name}.real")


def kill(processes: list[psutil.Process]) -> None:
    for process in processes:
        with suppress(psutil.NoSuchProcess):
            process.kill()


@contextmanager
def _worker_killed(site: Site, queue: str) -> Iterator[None]:
    worker = site.worker(queue)
    tables = {"forms": ["predictions_record"], "scans": ["imaging_upload", "predictions_import"]}[queue]
    running = " UNION ALL ".join(
        f"SELECT 1 FROM {jobs} WHERE state = 'running' AND queue = '{queue}'" for jobs in tables
    )
    with suppress(TimeoutError):
        wait_for(lambda: site.sql(running), "a job to interrupt", 1)
    kill([worker])
    yield


@contextmanager
def _web_killed(site: Site) -> Iterator[None]:
    kill(site.processes("web server"))
    yield


@contextmanager
def _site_killed(site: Site) -> Iterator[None]:
    kill(site.processes())
    site.__exit__()
    yield
    site.__enter__()


@contextmanager
def _server_killed(server: Server | MailServer) -> Iterator[None]:
    server.kill()
    yield
    server.start()


@contextmanager
def _database_locked(file: Path) -> Iterator[None]:
    with closing(sqlite3.connect(file, timeout=20)) as database:
        database.execute("BEGIN EXCLUSIVE")
        yield


@contextmanager
def _folder_broken(link: Path) -> Iterator[None]:
    def point_at(target: str) -> None:
        link.with_suffix(".next").symlink_to(target)
        link.with_suffix(".next").replace(link)

    point_at("/dev/null")
    yield
    point_at(f"{link.name}.real")
