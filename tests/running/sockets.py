"""Requests sent a piece at a time, and what a site's processes hold open."""

import http.client
import os
import socket
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit


def connect(site):
    address = urlsplit(site.url)
    return socket.create_connection((address.hostname, address.port), timeout=30)


def start_request(site, line, headers=(), size=0):
    """Sends the headers, and none of the body."""
    fields = {"Host": "127.0.0.1", "Content-Length": size, **dict(headers)}
    lines = [f"{line} HTTP/1.1", *(f"{name}: {value}" for name, value in fields.items()), "", ""]
    connection = connect(site)
    connection.sendall("\r\n".join(lines).encode())
    return connection


def response_on(connection):
    response = http.client.HTTPResponse(connection)
    response.begin()
    return response


def as_user(client):
    cookies = "; ".join(f"{name}={value}" for name, value in client.cookies.items())
    return {"Cookie": cookies, "X-CSRFToken": client.cookies["csrftoken"]}


def held_open(process):
    """As Linux names them: a path, a path with " (deleted)", or "socket:[inode]"."""
    found = []
    for descriptor in Path(f"/proc/{process.pid}/fd").iterdir():
        with suppress(FileNotFoundError):
            found.append(os.readlink(descriptor))  # noqa: PTH115 (most are not paths)
    return found


def held_by_web(site, part):
    return [name for process in site.processes("web server") for name in held_open(process) if part in name]


def spools(site):
    return held_by_web(site, f"{site.data}/tmp/")
