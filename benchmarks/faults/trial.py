import random
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.faults import audit, breakages
from benchmarks.faults.senders import Ledger, Sender
from benchmarks.services import Services
from benchmarks.site import Site

PATIENTS = 4
AT_ONCE = 32
LEAD_SECONDS = 0.7  # of traffic before each fault


@dataclass(frozen=True)
class Trial:
    """The seed fixes the inputs and the order of the faults. The instant at which each strikes still varies."""

    forms: int
    scans: list[bytes]
    rounds: int  # of every fault
    outage_seconds: float
    seed: int

    def run(self, folder: Path, *, deployed: bool, say: Callable[[str], None] = print) -> list[str]:
        """Returns the promises that were broken."""
        with ExitStack() as running:
            services = running.enter_context(Services()) if deployed else None
            site = Site(folder, None, own_disk=True, **services.settings if services else {})
            if not services:
                breakages.link_folders(site)
            running.enter_context(site)
            ledger = self._batter(site, breakages.for_site(site, services), say)
            found = audit.breaches(site, ledger)
            again = sum(
                len(site.sql(f"SELECT 1 FROM {jobs} WHERE error != '' OR attempts > 1"))
                for jobs in ("imaging_upload", "predictions_record")
            )
            say(
                f"Accepted {sum(ledger.forms.values())} of {len(ledger.forms)} forms and {len(ledger.scans)} of "
                f"{ledger.scans_sent} scans. {again} jobs were taken over from a dead worker. "
                f"Errors shown: {ledger.told()}."
            )
            return found if ledger.errors else [*found, "No sender met a fault, so the trial shows nothing"]

    def _batter(
        self, site: Site, faults: dict[str, breakages.Breakage], say: Callable[[str], None]
    ) -> Ledger:
        chance, ledger = random.Random(self.seed), Ledger()
        senders = [Sender(site, site.new_patient(), ledger) for _ in range(PATIENTS)]
        order = [name for _ in range(self.rounds) for name in chance.sample(list(faults), len(faults))]
        with ThreadPoolExecutor(AT_ONCE + 1) as pool:
            for turn, name in enumerate(order):
                say(name)
                share = slice(turn, None, len(order))
                sendings = [
                    partial(chance.choice(senders).form, number) for number in range(self.forms)[share]
                ]
                for scan in self.scans[share]:
                    sendings.insert(
                        chance.randrange(len(sendings) // 2 + 1), partial(chance.choice(senders).scan, scan)
                    )
                sent, fault = [], pool.submit(self._strike, faults[name])
                for send in sendings:
                    sent.append(pool.submit(send, random.Random(chance.random())))
                    time.sleep((LEAD_SECONDS + self.outage_seconds) / len(sendings))
                for task in (fault, *sent):
                    task.result()
        return ledger

    def _strike(self, breakage: breakages.Breakage) -> None:
        time.sleep(LEAD_SECONDS)
        with breakage():
            time.sleep(self.outage_seconds)
