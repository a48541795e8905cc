"""Real PostgreSQL, Redis and S3 (MinIO) servers on free loopback ports, with nothing kept.

    python -m benchmarks.services COMMAND...

runs a command with them. Every `Site` that it starts, and pytest, then has the deployed shape.
"""

import json
import os
import secrets
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import Any, Self

import psutil

from benchmarks.timing import wait_for

SHARED_VARIABLE = "SCRATCH_SERVICES"
PROGRAMS = ("initdb", "postgres", "redis-server", "minio")
# Debian keeps PostgreSQL's servers off the PATH.
SEARCHED = os.pathsep.join([os.environ["PATH"], *map(str, Path("/usr/lib/postgresql").glob("*/bin"))])
USER = "nobody" if os.geteuid() == 0 else None  # PostgreSQL refuses to run as root


def missing() -> list[str]:
    return [name for name in PROGRAMS if not shutil.which(name, path=SEARCHED)]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as probe:
        return int(probe.getsockname()[1])


class Server:
    def __init__(self, command: str, folder: Path, answers: Callable[[], object], **options: Any) -> None:
        name, *arguments = command.split()
        self.command = [shutil.which(name, path=SEARCHED) or name, *arguments]
        self.log, self.answers, self.options = folder / f"{name}.log", answers, options

    def start(self) -> None:
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command, stdout=log, stderr=log, cwd=self.log.parent, **self.options
            )
        wait_for(self._is_up, self.command[0])

    def kill(self) -> None:
        """With no chance to save anything."""
        with suppress(psutil.NoSuchProcess):
            parent = psutil.Process(self.process.pid)
            parent.suspend()
            family = [*parent.children(), parent]
            for process in family:
                with suppress(psutil.NoSuchProcess):
                    process.kill()
            self.process.wait()
            psutil.wait_procs(family, timeout=5)

    def _is_up(self) -> bool:
        if self.process.poll() is not None:
            raise RuntimeError(self.log.read_text())
        with suppress(Exception):  # each client has errors of its own
            self.answers()
            return True
        return False


class Services:
    def __enter__(self) -> Self:
        if absent := missing():
            raise RuntimeError(f"These must be on the PATH: {', '.join(absent)}. See .ci/run.")
        database, redis, store, console = (free_port() for _ in range(4))
        self.addresses = {"database": database, "redis": redis, "store": store, "secret": secrets.token_hex()}
        keys = {"MINIO_ROOT_USER": "cardioweb", "MINIO_ROOT_PASSWORD": str(self.addresses["secret"])}
        with ExitStack() as started:
            folder = Path(started.enter_context(tempfile.TemporaryDirectory(prefix="cardioweb-services-")))
            _make_cluster(folder, str(self.addresses["secret"]))
            self.database = Server(
                f"postgres -D cluster -h 127.0.0.1 -p {database} -c unix_socket_directories= -c max_connections=200",
                folder,
                lambda: _postgres(self.addresses, "SELECT 1"),
                user=USER,
            )
            self.redis = Server(
                f"redis-server --bind 127.0.0.1 --port {redis} --databases 1000 --dbfilename never-saved",
                folder,
                lambda: _redis(self.addresses).config_set("save", ""),
            )
            self.store = Server(
                f"minio server objects --quiet --address 127.0.0.1:{store} --console-address 127.0.0.1:{console}",
                folder,
                lambda: _s3(self.addresses).list_buckets(),
                env=os.environ | keys | {"MINIO_UPDATE": "off", "MINIO_BROWSER": "off", "HOME": str(folder)},
            )
            for server in (self.database, self.redis, self.store):
                server.start()
                started.callback(server.kill)
            self.settings = new_site(self.addresses)
            self._started = started.pop_all()
        return self

    def __exit__(self, *error: object) -> None:
        self._started.close()


def shared_site() -> dict[str, str]:
    """An empty site's settings if this runs under `python -m benchmarks.services`, or else none."""
    addresses = os.environ.get(SHARED_VARIABLE)
    return new_site(json.loads(addresses)) if addresses else {}


def new_site(addresses: dict[str, Any]) -> dict[str, str]:
    number = _redis(addresses).incr("sites")
    name = f"site{number}"
    _postgres(addresses, f"CREATE DATABASE {name}")
    _s3(addresses).create_bucket(Bucket=name)
    return {
        "DATABASE_URL": _database_url(addresses, name),
        "REDIS_URL": f"redis://127.0.0.1:{addresses['redis']}/{number}",
        "CARDIOWEB_SECRET_KEY": secrets.token_hex(),
        "CARDIOWEB_S3_BUCKET": name,
        "AWS_ENDPOINT_URL": f"http://127.0.0.1:{addresses['store']}",
        "AWS_ACCESS_KEY_ID": "cardioweb",
        "AWS_SECRET_ACCESS_KEY": addresses["secret"],
        "AWS_EC2_METADATA_DISABLED": "true",
    }


def bucket_of(settings: dict[str, str]) -> Any:
    import boto3

    store = boto3.resource(
        "s3",
        endpoint_url=settings["AWS_ENDPOINT_URL"],
        aws_access_key_id=settings["AWS_ACCESS_KEY_ID"],
        aws_secret_access_key=settings["AWS_SECRET_ACCESS_KEY"],
    )
    return store.Bucket(settings["CARDIOWEB_S3_BUCKET"])


def _make_cluster(folder: Path, password: str) -> None:
    (folder / "password").write_text(password)
    if USER:
        shutil.chown(folder, USER)
    options = (
        "-D cluster -U cardioweb --pwfile password --auth scram-sha-256 -E UTF8 --locale C.UTF-8 --no-sync"
    )
    command = [str(shutil.which("initdb", path=SEARCHED)), *options.split()]
    subprocess.run(command, cwd=folder, user=USER, check=True, stdout=subprocess.DEVNULL)


def _database_url(addresses: dict[str, Any], name: str) -> str:
    return f"postgres://cardioweb:{addresses['secret']}@127.0.0.1:{addresses['database']}/{name}"


def _postgres(addresses: dict[str, Any], statement: str) -> None:
    import psycopg

    with psycopg.connect(_database_url(addresses, "postgres"), autocommit=True) as connection:
        connection.execute(statement)


def _redis(addresses: dict[str, Any]) -> Any:
    import redis

    return redis.Redis("127.0.0.1", addresses["redis"])


def _s3(addresses: dict[str, Any]) -> Any:
    keys = {"AWS_ACCESS_KEY_ID": "cardioweb", "AWS_SECRET_ACCESS_KEY": addresses["secret"]}
    place = {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{addresses['store']}", "CARDIOWEB_S3_BUCKET": "any"}
    return bucket_of(keys | place).meta.client


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(1))  # so that the servers are stopped
    with Services() as services:
        status = subprocess.call(
            sys.argv[1:], env=os.environ | {SHARED_VARIABLE: json.dumps(services.addresses)}
        )
    sys.exit(status)
