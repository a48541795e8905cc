"""One web process, with more slow clients than it has threads."""

import hashlib
import json
import os
import random
import sys
import time
from contextlib import ExitStack, contextmanager

import httpx
import pytest

from benchmarks.site import PASSWORD, ROOT, Site, api_token
from benchmarks.timing import wait_for
from tests.running.sockets import as_user, connect, held_by_web, response_on, spools, start_request

MB = 10**6
DOWNLOAD = random.Random(0).randbytes(20 * MB)  # more than a socket's buffers hold
GET_DOWNLOAD = "GET /static/large.bin"


@contextmanager
def staged_site(stage, patience_seconds):
    (stage / "static").mkdir()
    (stage / "static/large.bin").write_bytes(DOWNLOAD)
    staging = {"STAGE": str(stage), "PATIENCE_SECONDS": str(patience_seconds), "PYTHONPATH": str(ROOT)}
    site = Site(stage, [sys.executable, "-m", "tests.running.staged"], **staging)
    site.options = ["--web-workers", "1"]
    with site:
        yield site


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with staged_site(tmp_path_factory.mktemp("stage"), patience_seconds=600) as running:
        yield running


@pytest.fixture(scope="module")
def client(site):
    return site.new_patient()


@pytest.fixture
def opened():
    with ExitStack() as connections:
        yield connections.enter_context


def stall_in_every_way(site, client, times, opened):
    """Returns the connections."""
    stalled = []
    for _ in range(times):
        silent, in_headers = connect(site), connect(site)
        in_headers.sendall(b"GET /livez HTTP/1.1\r\nHost: 12")
        in_form = start_request(site, "POST /check/", as_user(client), 1000)
        in_form.sendall(b"age=")
        in_upload = start_request(site, "POST /check/", as_user(client), 5 * MB)
        in_upload.sendall(bytes(MB))
        stalled += map(opened, (silent, in_headers, in_form, in_upload, start_request(site, GET_DOWNLOAD)))
    return stalled


def test_pages_answer_behind_fifty_of_each_kind_and_their_files_go_with_them(site, client, opened):
    stalled = stall_in_every_way(site, client, 50, opened)
    wait_for(lambda: len(spools(site)) == len(held_by_web(site, "large.bin")) == 50, "all to be under way")
    assert [client.get(path).status_code for path in ("/livez", "/history/")] == [200, 200]
    assert all(name.endswith("(deleted)") for name in spools(site))

    assert hashlib.sha256(response_on(stalled[-1]).read()).digest() == hashlib.sha256(DOWNLOAD).digest()
    for connection in stalled:
        connection.close()
    wait_for(lambda: not spools(site) and not held_by_web(site, "large.bin"), "their files to be closed")
    assert "ERROR" not in site.log.read_text()


def test_a_stalled_client_is_dropped_and_a_slow_one_is_not(tmp_path, opened):
    with staged_site(tmp_path, patience_seconds=2) as site:
        client = site.new_patient()
        *senders, reader = stall_in_every_way(site, client, 1, opened)
        slow = opened(start_request(site, "POST /upload/", as_user(client), 16))
        for byte in b"[1000]".ljust(16):
            time.sleep(0.2)
            slow.sendall(bytes([byte]))
        assert response_on(slow).status == 201
        assert [connection.recv(1) for connection in senders] == [b""] * len(senders)
        wait_for(lambda: not spools(site) and not held_by_web(site, "large.bin"), "their files to be closed")
        assert len(reader.makefile("rb").read()) < len(DOWNLOAD)


def test_a_large_body_is_refused_before_any_of_it_is_sent(site, client, opened):
    def answer(line, headers, size):
        response = response_on(opened(start_request(site, line, headers | {"Expect": "100-continue"}, size)))
        return response.status, response.headers.get("Location") or response.read().decode()

    bearer = {"Authorization": f"Bearer {api_token(client)}"}
    assert answer("POST /check/", {}, MB) == (302, "/accounts/login/")
    assert answer("POST /nowhere/", as_user(client), 100 * MB)[0] == 404
    status, page = answer("POST /check/", as_user(client), 100 * MB)
    assert status == 413 and "This page takes up to 10 MB" in page
    status, said = answer("POST /api/scans", bearer, 3000 * MB)
    assert status == 413 and json.loads(said)["detail"].startswith("The request is over")
    for headers in ({}, as_user(client), {"Authorization": "Bearer cw_mistyped"}):
        assert answer("POST /api/scans", headers, 100 * MB) == (401, '{"detail": "Send a valid token."}')

    welcome = opened(start_request(site, "POST /api/scans", bearer | {"Expect": "100-continue"}, 100 * MB))
    assert welcome.recv(100) == b"HTTP/1.1 100 Continue\r\n\r\n"


def test_a_client_that_sends_it_all_regardless_still_gets_the_refusal(client):
    assert client.post("/check/", content=bytes(30 * MB)).status_code == 413
    assert client.get("/history/").status_code == 200


def test_pages_answer_while_thirty_people_wait_to_sign_in(site, client, opened):
    stage = site.data.parent
    form = f"login=nobody@example.org&password={PASSWORD}".encode()
    with httpx.Client(base_url=site.url, trust_env=False) as visitor:
        visitor.get("/accounts/login/")
        headers = as_user(visitor) | {"Content-Type": "application/x-www-form-urlencoded"}
    (stage / "hold").touch()
    try:
        waiting = [
            opened(start_request(site, "POST /accounts/login/", headers, len(form))) for _ in range(30)
        ]
        for connection in waiting:
            connection.sendall(form)
        cores = wait_for(lambda: "".join(file.read_text() for file in stage.glob("cores")), "the first hash")
        assert [client.get(path).status_code for path in ("/livez", "/history/")] == [200, 200]
    finally:
        (stage / "hold").unlink()
    assert int(cores) == (len(os.sched_getaffinity(0)) + 1) // 2
    assert {response_on(connection).status for connection in waiting} <= {200, 429}


def test_http_arrives_as_it_was_sent(site, client, opened):
    head = client.head("/static/large.bin")
    assert (head.headers["Content-Length"], head.content) == (str(len(DOWNLOAD)), b"")
    assert client.get("/static/large.bin", headers={"Range": "bytes=5-9"}).content == DOWNLOAD[5:10]
    assert client.head("/accounts/password/change/").status_code == 200
    assert client.get("/histor%79/").status_code == 200
    assert client.get("/history?q=%C3%A9%26").headers["Location"] == "/history/?q=%C3%A9%26"
    assert client.get("/caf%C3%A9%FF/").status_code == 404

    look_alike = {"Cookie": as_user(client)["Cookie"], "X_CSRFToken": client.cookies["csrftoken"]}
    assert response_on(opened(start_request(site, "POST /upload/", look_alike))).status == 403
    assert response_on(opened(start_request(site, "GET /?q=Erika Mustermann"))).status == 400
    assert "Erika" not in site.log.read_text()
