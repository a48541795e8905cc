"""A benchmark's site, on either set-up, which this process can also reach through Django."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import django
import httpx
from django.test import Client

from benchmarks.site import Site


@contextmanager
def scratch_site() -> Iterator[Site]:
    """Models can be imported once it has started."""
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder), EMAIL_URL="dummymail://") as site:
        set_up_django(site)
        yield site


def set_up_django(site: Site) -> None:
    os.environ.clear()
    os.environ.update(site.env, DJANGO_SETTINGS_MODULE="cardioweb.settings")
    django.setup()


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
