"""A real Redis that speaks only TLS, with a certificate for `localhost` that no authority has signed."""

import runpy
import shutil
import socket
import subprocess

import pytest
import redis
from celery import Celery
from django.conf import settings
from django.core.cache.backends.redis import RedisCache

from benchmarks.services import Server, free_port

pytestmark = pytest.mark.skipif(not shutil.which("redis-server"), reason="needs redis-server")


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    folder, port = tmp_path_factory.mktemp("redis"), free_port()
    subprocess.run(
        [
            "openssl",
            "req",
            "-x509",
            "-newkey",
            "rsa:2048",
            "-nodes",
            "-subj",
            "/CN=localhost",
            "-addext",
            "subjectAltName=DNS:localhost",
            "-keyout",
            "key.pem",
            "-out",
            "cert.pem",
        ],
        cwd=folder,
        check=True,
        capture_output=True,
    )
    running = Server(
        f"redis-server --bind 127.0.0.1 --port 0 --tls-port {port} --tls-auth-clients no"
        " --tls-cert-file cert.pem --tls-key-file key.pem",
        folder,
        lambda: socket.create_connection(("127.0.0.1", port)).close(),
    )
    running.start()
    yield {"port": port, "certificate": folder / "cert.pem"}
    running.kill()


def use_cache(configured):
    cache = configured["CACHES"]["default"]
    assert RedisCache(cache["LOCATION"], cache).get("absent") is None


def use_broker(configured):
    with Celery(set_as_current=False) as app:
        app.config_from_object(configured, namespace="CELERY")
        with app.connection_for_write() as broker:
            assert broker.channel().client.ping()


def settings_with(url, monkeypatch):
    monkeypatch.setenv("REDIS_URL", url)
    return runpy.run_path(str(settings.BASE_DIR / "cardioweb/settings.py"))


@pytest.mark.parametrize("use", [use_cache, use_broker])
def test_the_certificate_and_the_host_name_are_verified(server, monkeypatch, use):
    def connect(url):
        use(settings_with(url.format(**server), monkeypatch))

    connect("rediss://localhost:{port}/0?ssl_ca_certs={certificate}")
    with pytest.raises(redis.ConnectionError, match=r"self.signed certificate"):
        connect("rediss://localhost:{port}/0")
    with pytest.raises(redis.ConnectionError, match="not valid for"):
        connect("rediss://127.0.0.1:{port}/0?ssl_ca_certs={certificate}")
