"""Every page, in every role, on a crowded site: python -m benchmarks.pages"""

import argparse
import gc
import random
import re
import statistics
import tempfile
import time
from collections.abc import Callable
from contextlib import ExitStack
from datetime import timedelta
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from django.core.management import call_command
from django.test import Client
from django.utils import timezone

from benchmarks.scratch_site import client, set_up_django, signed_in
from benchmarks.site import Site
from benchmarks.timing import report

if TYPE_CHECKING:
    from benchmarks.crowd import Crowd

TARGET_SECONDS = 0.050
DIFFERENT_CHECKS = 20


class Visits:
    """Through the site's web server by the clock, or without one in this process's CPU time."""

    def __init__(self, crowd: "Crowd", site: Site | None, language: str) -> None:
        from accounts import tokens
        from benchmarks.originals import browser_of

        self.clock = time.perf_counter if site else time.process_time
        self.headers = {"Accept-Language": language}
        self.clients: dict[str, tuple[Any, Any]] = {}  # for pages, and for the API
        self.clients["visitor"] = (client(site) if site else Client(SERVER_NAME="localhost"),) * 2
        for role in ("patient", "clinician", "admin"):
            user = getattr(crowd, role)
            user.tokens.all().delete()
            if site:
                self.clients[role] = signed_in(site, user)
            else:
                key = {"Authorization": f"Bearer {tokens.issue(user, 'Benchmark')}"}
                self.clients[role] = browser_of(user), Client(SERVER_NAME="localhost", headers=key)

    def seconds(self, role: str, path: str, method: str = "get") -> float:
        start = self.clock()
        response = getattr(self.clients[role][path.startswith("/api/")], method)(path, headers=self.headers)
        if getattr(response, "streaming", False):
            for _chunk in response.streaming_content:
                pass
        if response.status_code not in (200, 204):
            raise RuntimeError(f"{path} answered the {role} with {response.status_code}.")
        return self.clock() - start


def time_all(title: str, timed: dict[str, Callable[[], float]], rounds: int, only: str) -> None:
    """In rounds, so that a slow spell of the machine falls on all alike."""
    timed = {label: take for label, take in timed.items() if re.search(only, f"{title}, {label}")}
    if not timed:
        return
    print(f"\n{title}", flush=True)
    times = list(zip(*([take() for take in timed.values()] for _ in range(rounds)), strict=True))
    ranked = sorted(zip(timed, times, strict=True), key=lambda pair: statistics.median(pair[1]))
    for label, taken in ranked:
        report(label, taken)
    slow = sum(statistics.median(taken) >= TARGET_SECONDS for taken in times)
    print(f"{slow} of {len(timed)} take {TARGET_SECONDS * 1000:.0f} ms or more.")


def time_site(crowd: "Crowd", visits: Visits, rounds: int, only: str) -> None:
    from benchmarks import addresses
    from predictions.models import StoredPlan

    def each_of(listed: addresses.Addresses) -> dict[str, Callable[[], float]]:
        return {
            f"{role}: {label}": partial(visits.seconds, role, path)
            for role, paths in listed.items()
            for label, path in paths.items()
        }

    def after(change: Callable[[], object], label: str) -> float:
        change()
        return pages[label]()

    def on_a_new_day() -> float:
        """No worker has renewed any plan yet."""
        plans = StoredPlan.objects.exclude(made_on=None)
        plans.update(made_on=timezone.localdate() - timedelta(1))
        try:
            return pages["clinician: patients"]()
        finally:
            plans.update(made_on=timezone.localdate())

    if missing := addresses.unlisted_routes(crowd):
        raise SystemExit(f"Add these routes to benchmarks/addresses.py: {', '.join(sorted(missing))}")
    pages = each_of(addresses.pages(crowd))
    time_all("Pages", pages, rounds, only)
    first_views: dict[str, Callable[[], float]] = {
        f"{label}, after a new reading": partial(after, crowd.add_reading, label)
        for label in ("patient: home", "clinician: patient", "clinician: patients")
    }
    first_views["clinician: patients, on a new day"] = on_a_new_day
    time_all("First views", first_views, min(rounds, 7), only)
    whole = {"patient: download_data": partial(visits.seconds, "patient", "/account/download/", "post")}
    time_all("Downloads", each_of(addresses.downloads(crowd)) | whole, 2, only)


def filled(options: argparse.Namespace) -> "Crowd":
    from benchmarks.crowd import LONG_HISTORY, Crowd
    from predictions.models import Record
    from predictions.plan.stored import renew_outdated

    call_command("migrate", verbosity=0)
    chance = random.Random(0)
    crowd = Crowd(chance) if Record.objects.exists() else Crowd.start(chance, DIFFERENT_CHECKS)
    if crowd.patient.readings.exists():
        renew_outdated()
        crowd.add_check()
    else:
        crowd.grow(
            patients=options.records // 10,
            results=options.records,
            history=options.history,
            mix={options.kind: 1} if options.kind else LONG_HISTORY,
        )
    print(
        f"{Record.objects.count():,} records, of {crowd.clinician.patient_shares.count():,} patients. "
        f"One holds {crowd.patient.records.count():,}, with {crowd.patient.readings.count():,} home readings "
        f"and {crowd.patient.facts.count():,} facts. Setting up took {time.process_time():.0f} s of CPU."
    )
    return crowd


def main() -> None:
    arguments = argparse.ArgumentParser(description=__doc__)
    arguments.add_argument("--records", type=int, default=100_000, help="a tenth as many patients hold them")
    arguments.add_argument("--history", type=int, default=5000, help="how many of them one patient holds")
    arguments.add_argument("--kind", help="fill that history with one kind, such as form, beside its diary")
    arguments.add_argument("--folder", type=Path, help="keep the site here, or use the one that is here")
    arguments.add_argument("--cpu", action="store_true", help="CPU time in this process, with no web server")
    arguments.add_argument("--language", default="en")
    arguments.add_argument("--only", default="", help="a pattern, such as Pages or 'clinician: patient'")
    arguments.add_argument("--rounds", type=int, default=15)
    options = arguments.parse_args()
    with ExitStack() as stack:
        folder = options.folder or Path(stack.enter_context(tempfile.TemporaryDirectory()))
        folder.mkdir(parents=True, exist_ok=True)
        site = Site(folder.resolve(), EMAIL_URL="dummymail://")
        set_up_django(site)
        crowd = filled(options)
        visits = Visits(crowd, None if options.cpu else stack.enter_context(site), options.language)
        gc.freeze()  # as `serve` does
        time_site(crowd, visits, options.rounds, options.only)


if __name__ == "__main__":
    main()
