import random
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from benchmarks.faults import audit, breakages, stage
from benchmarks.faults.ledger import Ledger
from benchmarks.faults.mail import MailServer
from benchmarks.faults.senders import Manner, Sender, TurnedAway
from benchmarks.services import Services
from benchmarks.site import Site

AT_ONCE = 48
LEAD_SECONDS = 0.7  # of traffic before each fault

Sending = Callable[[random.Random], None]


@dataclass(frozen=True)
class Aftermath:
    """The site is still running, and has no work left."""

    site: Site
    ledger: Ledger
    mail: MailServer
    cuts: int  # the faults that may have cut an email short

    def breaches(self) -> list[str]:
        """The promises that were broken."""
        return [
            *self.ledger.unclear,
            *audit.of_tables(self.site, self.ledger),
            *audit.of_reminders(self.mail.reminders, self.ledger, self.cuts),
            *audit.of_what_is_derived(self.site),
            *(f"None of the {kind} was accepted" for kind, (n, _) in self.ledger.accepted().items() if not n),
            *(() if self.ledger.errors else ["No sender met a fault, so the trial shows nothing"]),
        ]

    def summary(self) -> str:
        again = sum(
            len(self.site.sql(f"SELECT 1 FROM {jobs} WHERE error != '' OR attempts > 1"))
            for jobs in audit.JOBS
        )
        accepted = ", ".join(f"{n} of {sent} {kind}" for kind, (n, sent) in self.ledger.accepted().items())
        return (
            f"Accepted {accepted}. {len(self.ledger.reminded)} reminders fell due and "
            f"{len(self.mail.reminders)} arrived, through {self.cuts} faults that can cut an email short. "
            f"{again} jobs were taken over from a dead worker. Errors shown: {self.ledger.told()}."
        )


@dataclass(frozen=True)
class Trial:
    """The seed fixes the inputs and the order of the faults. The instant at which each strikes still varies."""

    forms: int
    readings: int
    imports: int
    signings: int
    reminders: int
    scans: list[bytes]
    rounds: int  # of every fault
    outage_seconds: float
    seed: int

    @contextmanager
    def run(self, folder: Path, *, deployed: bool, say: Callable[[str], None] = print) -> Iterator[Aftermath]:
        with ExitStack() as running:
            services = running.enter_context(Services()) if deployed else None
            mail = running.enter_context(MailServer())
            settings = {
                "DJANGO_SETTINGS_MODULE": "benchmarks.faults.settings",
                "EMAIL_URL": f"smtp://127.0.0.1:{mail.port}",
                "CARDIOWEB_TIME_ZONE": "UTC",
            }
            site = Site(folder, None, own_disk=True, **settings, **services.settings if services else {})
            if not services:
                breakages.link_folders(site)
            running.enter_context(site)
            ledger = self._batter(site, breakages.for_site(site, services, mail), say)
            audit.let_the_site_settle(site)
            cuts = self.rounds * len(breakages.CUTTING_EMAILS_SHORT) + 1  # settling restarts a worker too
            yield Aftermath(site, ledger, mail, cuts)

    def _batter(
        self, site: Site, faults: dict[str, breakages.Breakage], say: Callable[[str], None]
    ) -> Ledger:
        chance, ledger = random.Random(self.seed), Ledger()
        senders = stage.senders(site, ledger)
        ledger.reminded = stage.people_to_remind(site, self.reminders)
        for sender in senders:
            sender.once_read(sender.ecg, Manner())
        order = [name for _ in range(self.rounds) for name in chance.sample(list(faults), len(faults))]
        seconds = LEAD_SECONDS + self.outage_seconds
        imports: list[Future[None]] = []  # each waits for a worker, so it goes on through later faults
        with ThreadPoolExecutor(AT_ONCE + 1) as pool, ThreadPoolExecutor(self.imports + 1) as importers:
            for turn, name in enumerate(order):
                say(name)
                share = slice(turn, None, len(order))
                stage.make_reminders_due(site, ledger.reminded[share], seconds)
                sent = [pool.submit(self._strike, site, faults[name])]
                for number in range(self.imports)[share]:
                    send = partial(chance.choice(senders).import_, number)
                    imports.append(importers.submit(_send, send, chance.random()))
                sendings = self._sendings(senders, share, chance)
                for sending in sendings:
                    sent.append(pool.submit(_send, sending, chance.random()))
                    time.sleep(seconds / len(sendings))
                for task in sent:
                    task.result()
            for task in imports:
                task.result()
        return ledger

    def _sendings(self, senders: list[Sender], share: slice, chance: random.Random) -> list[Sending]:
        counts = {Sender.form: self.forms, Sender.reading: self.readings, Sender.signing: self.signings}
        sendings: list[Sending] = [
            partial(send, chance.choice(senders), number)
            for send, count in counts.items()
            for number in range(count)[share]
        ]
        chance.shuffle(sendings)
        for scan in self.scans[share]:
            sendings.insert(
                chance.randrange(len(sendings) // 2 + 1), partial(chance.choice(senders).scan, scan)
            )
        return sendings

    def _strike(self, site: Site, breakage: breakages.Breakage) -> None:
        time.sleep(LEAD_SECONDS)
        with breakage():
            time.sleep(self.outage_seconds)
        stage.lapse_claims_on_forms(site)


def _send(sending: Sending, seed: float) -> None:
    with suppress(TurnedAway):
        sending(random.Random(seed))
