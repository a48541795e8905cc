"""Forms a second, and a form's wait behind scans: python -m benchmarks.load [--study STUDY.zip]

With `--beside CHECKOUT`, another version takes the same load in the same run.
"""

import argparse
import http.client
import itertools
import json
import random
import sys
import tempfile
import time
import uuid
from collections.abc import Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir
from functools import partial
from pathlib import Path
from typing import Any
from urllib.parse import urlencode, urlsplit

import httpx

from benchmarks.people import for_the_api, for_the_page, invent
from benchmarks.scans import upload
from benchmarks.scratch_site import scratch_site, signed_in
from benchmarks.site import Site, api_token
from benchmarks.studies import cine_zip
from benchmarks.timing import report, seconds, wait_for

PATIENTS = 12  # registration is limited to 20 a minute
BROWSERS_EACH = 2
PAGE_POLL_SECONDS = 0.25  # as the result page does
SCANS_QUEUED = 10
DIFFER_BY_VERSION = ("race_ethnicity",)  # questions whose options another version may refuse
PENDING = "SELECT 1 FROM {} WHERE state IN ('queued', 'running') AND queue = ?"


class Browser:
    """On http.client, since httpx would take a tenth of the two cores that it shares with the site."""

    def __init__(self, site: Site, headers: dict[str, str], poll_seconds: float) -> None:
        self.connection = http.client.HTTPConnection(urlsplit(site.url).netloc, timeout=30)
        self.headers, self.poll_seconds, self.chance = headers, poll_seconds, random.Random()

    def through_the_pages(self) -> None:
        answers = urlencode(for_the_page(self._answers()) | {"token": uuid.uuid4()})
        kind = {"Content-Type": "application/x-www-form-urlencoded"}
        record = self._ask("POST", "/check/", 302, answers, kind)[1]
        page = self._ask("GET", record, 200)[0]
        pauses = itertools.chain([0.0], itertools.repeat(self.poll_seconds))  # it also asks when it loads
        while 'data-state="done"' not in page:
            time.sleep(next(pauses))
            page = self._ask("GET", f"{record}status/", 200, headers={"HX-Request": "true"})[0]

    def through_the_api(self, known: Collection[str]) -> None:
        answers = for_the_api(self._answers())
        sent = json.dumps({name: value for name, value in answers.items() if name in known})
        entry = json.loads(
            self._ask("POST", "/api/checks", 202, sent, {"Content-Type": "application/json"})[0]
        )
        while entry["state"] != "done":
            time.sleep(self.poll_seconds)
            entry = json.loads(self._ask("GET", f"/api/records/{entry['id']}", 200)[0])

    def _answers(self) -> dict[str, Any]:
        return {name: value for name, value in invent(self.chance).items() if name not in DIFFER_BY_VERSION}

    def _ask(
        self, method: str, path: str, wanted: int, body: Any = None, headers: Any = None
    ) -> tuple[str, str]:
        self.connection.request(method, path, body, self.headers | (headers or {}))
        response = self.connection.getresponse()
        text = response.read().decode()
        if response.status != wanted or '"failed"' in text:
            raise RuntimeError(f"{method} {path} answered {response.status}: {text[:300]}")
        return text, response.headers.get("Location", "")


def credentials(site: Site) -> dict[str, str]:
    client = site.new_patient()
    return {
        "Cookie": "; ".join(f"{name}={value}" for name, value in client.cookies.items()),
        "X-CSRFToken": client.cookies["csrftoken"],
        "Authorization": f"Bearer {api_token(client)}",
    }


def sustain(site: Site, label: str, flows: list[Callable[[], None]], duration: float) -> None:
    """The clock stops when the last form's second opinions are in. Any error ends the benchmark."""

    def keep_sending(flow: Callable[[], None]) -> list[float]:
        taken = []
        while time.perf_counter() - started < duration:
            taken.append(seconds(flow))
        return taken

    busy_before, started = site.processor_seconds(), time.perf_counter()
    with ThreadPoolExecutor(len(flows)) as pool:
        times = [each for taken in pool.map(keep_sending, flows) for each in taken]
    wait_for(
        lambda: not site.sql(PENDING.format("predictions_secondopinions"), "forms"), "the second opinions"
    )
    rate, cost = (
        len(times) / (time.perf_counter() - started),
        (site.processor_seconds() - busy_before) / len(times),
    )
    print(
        f"{label}: {rate:.1f} forms a second, each {1000 * cost:.1f} ms of the site's own processes",
        flush=True,
    )


def behind_scans(site: Site, headers: dict[str, str], study: bytes, forms: int) -> None:
    """Between forms, the queue is topped up."""
    from benchmarks.features.people import new_user  # registering so many would meet the rate limit

    times: list[float] = []
    while len(times) < forms:
        for _ in range(SCANS_QUEUED + 2 - len(site.sql(PENDING.format("imaging_upload"), "scans"))):
            upload(signed_in(site, new_user())[0], study)  # one person's repeat would not be measured
        times += [seconds(Browser(site, headers, 0.01).through_the_pages)]
        time.sleep(0.05)
    report(f"A form's result, with {SCANS_QUEUED} scans queued", times)


def both_ways(site: Site, label: str, duration: float) -> dict[str, str]:
    """Returns one patient's credentials."""
    people = [credentials(site) for _ in range(PATIENTS)]
    schemas = httpx.get(f"{site.url}/api/openapi.json", headers=people[0], trust_env=False).json()
    by_api = partial(Browser.through_the_api, known=schemas["components"]["schemas"]["Vitals"]["properties"])
    for way, flow in (("pages", Browser.through_the_pages), ("API", by_api)):
        browsers = [Browser(site, headers, PAGE_POLL_SECONDS) for headers in people * BROWSERS_EACH]
        sustain(site, f"{label}, {way}", [partial(flow, browser) for browser in browsers], duration)
    return people[0]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=60)
    parser.add_argument("--study", type=Path, help="The scan to queue; by default a generated cine.")
    parser.add_argument("--beside", type=Path, help="Another version, whose libraries are installed here.")
    options = parser.parse_args()
    if options.beside:
        with (
            chdir(options.beside),  # or its own children would import this version
            tempfile.TemporaryDirectory() as folder,
            Site(Path(folder), [sys.executable, "manage.py"]) as site,
        ):
            both_ways(site, options.beside.name, options.seconds)
    with scratch_site() as site:
        patient = both_ways(site, "This version", options.seconds)
        behind_scans(site, patient, options.study.read_bytes() if options.study else cine_zip(), 200)


if __name__ == "__main__":
    main()
