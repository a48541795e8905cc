"""A connection that has died or frozen, and a database that is unfit."""

import os

import psutil
import psycopg
import pytest
from django.db import close_old_connections, connection

from accounts.models import User
from benchmarks.site import Site
from cardioweb.postgres import base
from tests.running.test_settings import refusal

pytestmark = pytest.mark.skipif(connection.vendor != "postgresql", reason="needs PostgreSQL")


def execute(url, *statements):
    with psycopg.connect(url, autocommit=True) as server:
        for statement in statements:
            server.execute(statement)


@pytest.fixture
def backend(transactional_db):
    """The server's process for this connection, which has just been checked."""
    User.objects.count()
    close_old_connections()
    User.objects.count()
    return psutil.Process(connection.connection.info.backend_pid)


def test_a_request_that_makes_no_query_does_not_vouch_for_a_dead_connection(backend, client):
    execute(os.environ["DATABASE_URL"], f"SELECT pg_terminate_backend({backend.pid})")
    for path in ("/livez", "/readyz"):
        close_old_connections()  # as each request does, outside the test client
        assert client.get(path).status_code == 200


def test_a_frozen_connection_is_given_up(backend, monkeypatch):
    monkeypatch.setattr(base, "ANSWER_MILLISECONDS", 100)
    backend.suspend()
    try:
        close_old_connections()
        assert User.objects.count() == 0
        assert connection.connection.info.backend_pid != backend.pid
    finally:
        backend.resume()


def test_serve_names_a_wrong_encoding_and_a_user_who_cannot_make_tables(tmp_path):
    site = Site(tmp_path)
    url = site.env["DATABASE_URL"]
    name = url.rpartition("/")[2]
    execute(
        url,
        f"CREATE DATABASE {name}latin ENCODING LATIN1 LOCALE 'C' TEMPLATE template0",
        f"CREATE USER {name} PASSWORD 'hunter2'",
        "REVOKE CREATE ON SCHEMA public FROM PUBLIC",
    )
    site.env["DATABASE_URL"] = f"{url}latin"
    assert "UTF8" in refusal(site)
    site.env["DATABASE_URL"] = f"postgres://{name}:hunter2@{url.partition('@')[2]}"
    assert "Check DATABASE_URL: the site cannot create or change its tables" in refusal(site)
