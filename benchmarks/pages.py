"""Every page, in every role, on a crowded site: python -m benchmarks.pages"""

import argparse
import functools
import random
import statistics
from typing import TYPE_CHECKING

import httpx

from benchmarks.scratch_site import client, scratch_site, signed_in
from benchmarks.site import Site
from benchmarks.timing import report, seconds

if TYPE_CHECKING:
    from benchmarks.crowd import Crowd

TARGET_SECONDS = 0.050
DIFFERENT_CHECKS = 40


def fetch(visitor: httpx.Client, path: str, method: str = "GET") -> bytes:
    return visitor.request(method, path).raise_for_status().content


def time_pages(site: Site, crowd: "Crowd", rounds: int) -> None:
    """In rounds, so that a slow spell of the machine falls on all pages alike."""
    from benchmarks.addresses import pages

    visits = {}
    for role, paths in pages(crowd).items():
        browser, api = (client(site),) * 2 if role == "visitor" else signed_in(site, getattr(crowd, role))
        for label, path in paths.items():
            visitor = api if path.startswith("/api/") else browser
            visits[f"{role}: {label}"] = functools.partial(fetch, visitor, path)
    times = zip(*([seconds(visit) for visit in visits.values()] for _ in range(rounds)), strict=True)
    slow = []
    for label, taken in zip(visits, times, strict=True):
        report(label, taken)
        if statistics.median(taken) >= TARGET_SECONDS:
            slow.append(label)
    print(f"{len(slow)} of {len(visits)} miss {TARGET_SECONDS * 1000:.0f} ms: {'; '.join(slow) or 'none'}")


def time_downloads(site: Site, crowd: "Crowd") -> None:
    browser, api = signed_in(site, crowd.patient)
    downloads: dict[str, tuple[httpx.Client, str, str]] = {
        "PDF report": (browser, f"{crowd.latest['form'].get_absolute_url()}report/", "GET"),
        "FHIR export": (browser, "/history/fhir/", "GET"),
        "FHIR export, by API": (api, "/api/fhir", "GET"),
        "Account download": (browser, "/account/download/", "POST"),
    }
    for label, request in downloads.items():
        download = functools.partial(fetch, *request)
        report(f"{label}, {len(download()) / 1e6:.2f} MB", [seconds(download) for _ in range(3)])


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument(
        "--results",
        type=int,
        nargs="+",
        default=[100_000, 1_000_000],
        help="each size to time. There are a tenth as many patients, and a hundredth are in one history.",
    )
    arguments.add_argument("--rounds", type=int, default=25)
    options = arguments.parse_args()
    with scratch_site() as site:
        from benchmarks.crowd import Crowd

        crowd = Crowd(random.Random(), DIFFERENT_CHECKS)
        for results in sorted(options.results):
            print(f"\n{results:,} results", flush=True)
            crowd.grow(patients=results // 10, results=results, history=results // 100)
            time_pages(site, crowd, options.rounds)
            time_downloads(site, crowd)


if __name__ == "__main__":
    main()
