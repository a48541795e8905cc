"""Runs Django, as a WSGI application, in a few lasting threads. Each keeps its database connection."""

import asyncio
import os
import sys
from concurrent.futures import Executor, ThreadPoolExecutor
from http import HTTPStatus
from io import BytesIO
from typing import IO, Any, Self
from urllib.parse import unquote_to_bytes

from aiohttp.web import BaseRequest
from django.core.handlers.wsgi import WSGIHandler

PAGE_THREADS = 4
PASSWORD_THREADS = 2
PASSWORD_FORMS = (
    "/accounts/",
    "/account/delete/",
)  # a POST here may hash a password, which is slow by design
BLOCK_BYTES = 2**18


class Answer:
    """Django's response. A thread reads a block of it at a time, so none waits for the client."""

    status: int
    headers: list[tuple[str, str]]

    def __init__(self, application: WSGIHandler, environ: dict[str, Any], pool: Executor) -> None:
        self._pool, self._has_more = pool, True
        self._response: Any = application(environ, self._start_response)  # type: ignore[arg-type]
        self._chunks = iter(self._response)
        self._first_block = self._next_block()  # all of most pages

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        if self._has_more:
            self._pool.submit(self._response.close)

    @property
    def is_continue(self) -> bool:
        return self.status == HTTPStatus.CONTINUE

    async def read(self) -> bytes:
        """Empty at the end."""
        block, self._first_block = self._first_block, b""
        if block or not self._has_more:
            return block
        return await asyncio.get_running_loop().run_in_executor(self._pool, self._next_block)

    def _start_response(self, status: str, headers: list[tuple[str, str]]) -> None:
        self.status, self.headers = int(status.split()[0]), headers

    def _next_block(self) -> bytes:
        block = bytearray()
        for chunk in self._chunks:
            block += chunk
            if len(block) >= BLOCK_BYTES:
                return bytes(block)
        self._has_more = False
        self._response.close()
        return bytes(block)


class RequestThreads:
    def __init__(self, application: WSGIHandler) -> None:
        self._application = application
        self._pages = ThreadPoolExecutor(PAGE_THREADS)
        self._passwords = ThreadPoolExecutor(PASSWORD_THREADS, initializer=_keep_to_half_of_the_cores)

    async def answer(
        self, request: BaseRequest, body: IO[bytes] | None = None, extra: dict[str, object] | None = None
    ) -> Answer:
        environ: dict[str, Any] = _environ(request) | {"wsgi.input": body or BytesIO()} | (extra or {})
        is_password_form = request.method == "POST" and environ["PATH_INFO"].startswith(PASSWORD_FORMS)
        pool = self._passwords if is_password_form else self._pages
        return await asyncio.get_running_loop().run_in_executor(
            pool, Answer, self._application, environ, pool
        )


def _keep_to_half_of_the_cores() -> None:
    """For this thread. Every web process picks the same half, so a burst of sign-ins leaves the rest free."""
    if sys.platform == "linux":
        cores = sorted(os.sched_getaffinity(0))
        os.sched_setaffinity(0, cores[len(cores) // 2 :])


def _environ(request: BaseRequest) -> dict[str, Any]:
    """As PEP 3333 has it, with each byte as one Latin-1 character."""
    path, query = (
        part.encode(errors="surrogateescape")
        for part in (request.rel_url.raw_path, request.rel_url.raw_query_string)
    )
    host, port = request.get_extra_info("sockname", ("localhost", 0))
    environ = {
        "REQUEST_METHOD": request.method,
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(path).decode("latin-1"),
        "QUERY_STRING": query.decode("latin-1"),
        "REMOTE_ADDR": request.remote or "",
        "SERVER_NAME": host,
        "SERVER_PORT": str(port),
        "SERVER_PROTOCOL": "HTTP/{}.{}".format(*request.version),
        "wsgi.url_scheme": "http",
    }
    for raw_name, raw_value in request.raw_headers:
        if b"_" in raw_name:  # X_Forwarded_For would pass for the proxy's X-Forwarded-For
            continue
        name, value = raw_name.decode("latin-1").upper().replace("-", "_"), raw_value.decode("latin-1")
        key = name if name in ("CONTENT_LENGTH", "CONTENT_TYPE") else f"HTTP_{name}"
        separator = "; " if name == "COOKIE" else ","
        environ[key] = environ[key] + separator + value if key in environ else value
    return environ
