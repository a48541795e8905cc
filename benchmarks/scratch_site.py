"""A benchmark's site, on either set-up, which this process can also reach through Django."""

import argparse
import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any

import django
import httpx
from django.test import Client

from benchmarks.services import Services
from benchmarks.site import Site


def parser(description: str | None) -> argparse.ArgumentParser:
    arguments = argparse.ArgumentParser(description=description)
    arguments.add_argument("--deployed", action="store_true", help="on PostgreSQL, Redis and S3")
    return arguments


@contextmanager
def scratch_site(*, deployed: bool) -> Iterator[Site]:
    """Models can be imported once it has started."""
    with ExitStack() as started:
        folder = Path(started.enter_context(tempfile.TemporaryDirectory()))
        settings: dict[str, Any] = started.enter_context(Services()).settings if deployed else {}
        site = started.enter_context(Site(folder, EMAIL_URL="dummymail://", **settings))
        os.environ.clear()
        os.environ.update(site.env, DJANGO_SETTINGS_MODULE="cardioweb.settings")
        django.setup()
        yield site


def signed_in(site: Site, user: Any) -> tuple[httpx.Client, httpx.Client]:
    """A client for the pages, which sends the CSRF token, and one for the API."""
    from accounts import tokens

    session, csrf = Client(), "benchmark".ljust(32, "0")
    session.force_login(user)
    cookies = {"sessionid": session.cookies["sessionid"].value, "csrftoken": csrf}
    return (
        client(site, cookies=cookies, headers={"X-CSRFToken": csrf}),
        client(site, headers={"Authorization": f"Bearer {tokens.issue(user, 'Benchmark')}"}),
    )


def client(site: Site, **options: Any) -> httpx.Client:
    return httpx.Client(base_url=site.url, trust_env=False, timeout=300, **options)
