"""A real `manage.py serve` on a scratch data folder, for benchmarks and tests."""

import os
import re
import sqlite3
import subprocess
import sys
import uuid
from contextlib import closing, suppress
from pathlib import Path
from typing import Any, Self

import httpx
import psutil

from benchmarks import services
from benchmarks.timing import wait_for

ROOT = Path(__file__).resolve().parents[1]
PASSWORD = "a long enough pass phrase"
NOT_INHERITED = ("CARDIOWEB_", "DJANGO_", "AWS_", "DATABASE_URL", "EMAIL_URL", "REDIS_URL", "PYTHONDONTWRITE")


class Site:
    """With a bucket in its settings, the web server and each queue run apart and share no disk."""

    def __init__(
        self, folder: Path, program: list[str] | None = None, *, own_disk: bool = False, **settings: str
    ) -> None:
        """`own_disk` keeps the default set-up even under `python -m benchmarks.services`."""
        self.program = program or [sys.executable, str(ROOT / "manage.py")]
        self.data = folder / "data"
        self.log = folder / "serve.log"
        self.options: list[str] = []  # for `serve`
        if not own_disk and "DATABASE_URL" not in settings:
            settings = services.shared_site() | settings
        inherited = {name: value for name, value in os.environ.items() if not name.startswith(NOT_INHERITED)}
        self.env = inherited | {"CARDIOWEB_DATA_DIR": str(self.data)} | settings
        self.is_split = "CARDIOWEB_S3_BUCKET" in settings

    def __enter__(self) -> Self:
        parts: dict[Path, list[str]] = {self.data: []}
        if self.is_split:
            parts = {self.data: ["--only", "web"]}
            parts |= {self.data.with_name(queue): ["--only", queue] for queue in ("forms", "scans")}
        self.log.write_text("")
        with self.log.open("a") as log:
            self.supervisors = [
                subprocess.Popen(
                    [*self.program, "serve", "--port", "0", *only, *self.options],
                    env=self.env | {"CARDIOWEB_DATA_DIR": str(data)},
                    stdout=log,
                    stderr=log,
                )
                for data, only in parts.items()
            ]
        try:
            self.url = wait_for(self._address, "the site to start")
        except BaseException:
            self.__exit__()
            raise
        return self

    def __exit__(self, *error: object) -> None:
        for supervisor in self.supervisors:
            supervisor.terminate()
        for supervisor in self.supervisors:
            supervisor.wait(30)

    def _address(self) -> str | None:
        log = self.log.read_text()
        if any(supervisor.poll() is not None for supervisor in self.supervisors):
            raise RuntimeError(self.log.read_text())
        if log.count("is ready") < len(self.supervisors):
            return None
        return str(re.findall(r"ready at (https?://[^/]+)", log)[0])

    def manage(self, *arguments: str) -> str:
        command = [*self.program, *arguments]
        return subprocess.run(command, env=self.env, check=True, stdout=subprocess.PIPE, text=True).stdout

    def sql(self, query: str, *values: Any) -> list[tuple[Any, ...]]:
        """With `?` for each value. Either database takes and gives a UUID as 32 hex digits."""
        if "DATABASE_URL" not in self.env:
            with closing(sqlite3.connect(self.data / "cardioweb.sqlite3", timeout=20)) as file, file:
                return file.execute(query, values).fetchall()
        import psycopg

        with psycopg.connect(self.env["DATABASE_URL"]) as server:
            cursor = server.execute(query.replace("?", "%s"), values or None)
            rows = cursor.fetchall() if cursor.description else []
        return [tuple(value.hex if isinstance(value, uuid.UUID) else value for value in row) for row in rows]

    def stored_files(self) -> list[str]:
        if self.is_split:
            return sorted(each.key for each in services.bucket_of(self.env).objects.all())
        root = (self.data / "files").resolve()
        return sorted(str(path.relative_to(root)) for path in root.rglob("*") if path.is_file())

    def processes(self, title: str = "") -> list[psutil.Process]:
        found = []
        for supervisor in (psutil.Process(each.pid) for each in self.supervisors):
            for process in (supervisor, *supervisor.children(recursive=True)):
                with suppress(psutil.NoSuchProcess):
                    if title in " ".join(process.cmdline()):
                        found.append(process)
        return found

    def processor_seconds(self) -> float:
        return sum(sum(process.cpu_times()[:2]) for process in self.processes())

    def worker(self, queue: str) -> psutil.Process:
        return wait_for(lambda: self.processes(f"{queue} worker"), f"the {queue} worker")[0]

    def new_patient(self) -> httpx.Client:
        """A client that has registered, is signed in, and sends the CSRF token."""
        client = httpx.Client(base_url=self.url, trust_env=False, timeout=30)
        client.get("/accounts/signup/")
        answers = {"email": f"{uuid.uuid4().hex}@example.org", "password1": PASSWORD, "password2": PASSWORD}
        response = client.post(
            "/accounts/signup/",
            data=answers | {"consent": "on", "csrfmiddlewaretoken": client.cookies["csrftoken"]},
        )
        if not response.is_redirect:
            raise RuntimeError(f"Registration answered {response.status_code}.")
        client.headers["X-CSRFToken"] = client.cookies["csrftoken"]
        return client


def api_token(client: httpx.Client) -> str:
    client.post("/accounts/reauthenticate/", data={"password": PASSWORD})
    page = client.post("/account/tokens/", data={"name": "Benchmark"}).raise_for_status().text
    return str(re.findall(r'id="secret">([^<]+)', page)[0])
