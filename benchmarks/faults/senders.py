"""Patients and their clinician, who send things as the pages and the API do, and note what they were told."""

import itertools
import json
import random
import re
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from threading import Lock
from typing import Any

import httpx

from benchmarks.faults import inputs
from benchmarks.faults.ledger import Ledger, Told
from benchmarks.people import for_the_page, invent
from benchmarks.site import Site

CLEAR_ERRORS = ("try again in a moment", "Reload this page in a minute")
DROPPED = "connection lost"
PATIENT_TRIES, PAUSE_SECONDS = 60, 0.5
WORKER_PATIENCE_SECONDS = 180


class TurnedAway(Exception):
    pass


@dataclass(frozen=True)
class Manner:
    tries: int = PATIENT_TRIES
    misses_first_answer: bool = False  # as when a phone loses its signal, after the site has acted

    @classmethod
    def by(cls, chance: random.Random, giving_up: float) -> "Manner":
        """`giving_up` is the share of senders who stop at the first error."""
        return cls(tries=1) if chance.random() < giving_up else cls(misses_first_answer=chance.random() < 0.3)


@dataclass
class Sender:
    """One patient. Each method that sends raises TurnedAway if its sender gives up."""

    site: Site
    ledger: Ledger
    client: httpx.Client
    api: httpx.Client
    clinician: httpx.Client
    ecg: str = ""  # the address of the one that their clinician signs
    reading_room: Lock = field(default_factory=Lock)

    def form(self, number: int, chance: random.Random) -> None:
        body = (160 + number % 300 / 10, 70 + number // 300 / 10)  # unlike any other form's
        answers = invent(chance) | {"height_cm": body[0], "weight_kg": body[1], "token": uuid.uuid4()}
        self.ledger.forms[body] = Told.NOTHING
        self._act(self.client, Manner.by(chance, 0.5), "/check/", 302, data=for_the_page(answers))
        self.ledger.forms[body] = Told.SAVED

    def reading(self, number: int, chance: random.Random) -> None:
        """By turns through the page, where it is taken now, and through the API."""
        values = (110 + number % 80, 60 + number // 80 % 40, 60 + number // 3200)  # unlike any other's
        sent = dict(zip(("systolic_bp", "diastolic_bp", "pulse"), values, strict=True))
        manner = Manner.by(chance, 0.5)
        self.ledger.readings[values] = Told.NOTHING
        if number % 2:
            taken = {"taken_at": datetime.now(UTC).isoformat()}
            self._act(self.api, manner, "/api/readings", 201, json=sent | taken)
        else:
            page = self._request(self.client, manner, "GET", "/diary/add/", 200)
            self._act(self.client, manner, "/diary/add/", 302, data=sent | _hidden_fields(page))
        self.ledger.readings[values] = Told.SAVED

    def scan(self, data: bytes, chance: random.Random) -> None:
        self.ledger.scans_sent += 1
        self.ledger.scans.append(self.upload(data, Manner.by(chance, 0.2)).hex)

    def import_(self, number: int, chance: random.Random) -> None:
        manner = Manner.by(chance, 0.2)
        self.ledger.imports[number] = Told.NOT_SENT
        address = f"/imports/{self.upload(inputs.import_file(number), manner)}/"
        preview = self.once_read(address, manner)
        self.ledger.imports[number] = Told.NOTHING
        self._act(self.client, manner, address, 302, data=_hidden_fields(preview))
        self.ledger.imports[number] = Told.SAVED

    def signing(self, number: int, chance: random.Random) -> None:
        """Told that the result has changed, the clinician looks at it, and signs again unless theirs is there."""
        conclusion, manner = f"Conclusion {number} of the trial.", Manner.by(chance, 0.3)
        marks = {"qrs_onset_ms": 400, "qrs_end_ms": 490, "p_onset_ms": 240, "has_t": "on"}
        work = marks | {"t_end_ms": chance.randrange(720, 940), "conclusion": conclusion}  # some QTs are long
        self.ledger.signings[conclusion] = Told.NOTHING
        with self.reading_room:
            for _attempt in range(3):
                page = self._request(self.clinician, manner, "GET", self.ecg, 200)
                if conclusion in page.text:
                    break
                form = work | _hidden_fields(page)
                if self._act(
                    self.clinician, manner, f"{self.ecg}intervals/", 302, 200, data=form
                ).is_redirect:
                    break
            else:
                self.ledger.unclear.append(f"{conclusion} was refused each time")
                return
        self.ledger.signings[conclusion] = Told.SAVED

    def upload(self, data: bytes, manner: Manner) -> uuid.UUID:
        """As the upload page does."""
        sizes = json.dumps([len(data)])
        plan = self._request(self.client, manner, "POST", "/upload/", 201, content=sizes).json()
        for url, start in zip(plan["parts"], itertools.count(0, plan["part_bytes"]), strict=False):
            self._request(
                self.client, manner, "PUT", url, 204, content=data[start : start + plan["part_bytes"]]
            )
        return uuid.UUID(self._act(self.client, manner, plan["finish"], 200).json()["page"].split("/")[2])

    def once_read(self, address: str, manner: Manner) -> httpx.Response:
        """The page of what an upload gives, which is not there until a worker has read it."""
        deadline = time.monotonic() + WORKER_PATIENCE_SECONDS
        while time.monotonic() < deadline:
            if (page := self._request(self.client, manner, "GET", address, 200, 302, 404)).is_success:
                return page
            time.sleep(PAUSE_SECONDS)
        self.ledger.unclear.append(f"An accepted upload never gave {address}")
        raise TurnedAway

    def _act(
        self, client: httpx.Client, manner: Manner, path: str, *wanted: int, **content: Any
    ) -> httpx.Response:
        if manner.misses_first_answer:
            with suppress(TurnedAway):
                self._request(client, Manner(tries=1), "POST", path, *wanted, **content)
            time.sleep(PAUSE_SECONDS)
        return self._request(client, manner, "POST", path, *wanted, **content)

    def _request(
        self, client: httpx.Client, manner: Manner, method: str, path: str, *wanted: int, **content: Any
    ) -> httpx.Response:
        for attempt in range(manner.tries):
            time.sleep(PAUSE_SECONDS if attempt else 0)
            try:
                response = client.request(method, self.site.url + path, **content)
            except httpx.TimeoutException:
                self.ledger.unclear.append(f"{method} {path} got no answer")
            except httpx.TransportError:
                self.ledger.errors.append(DROPPED)
            else:
                if response.status_code in wanted and "login" not in response.headers.get("Location", ""):
                    return response
                if response.status_code == 503 and any(words in response.text for words in CLEAR_ERRORS):
                    self.ledger.errors.append("503, try again")
                else:
                    self.ledger.unclear.append(f"{method} {path} got {response.status_code}")
        raise TurnedAway


def _hidden_fields(page: httpx.Response) -> dict[str, str]:
    return dict(re.findall(r'type="hidden" name="(csrfmiddlewaretoken|version)" value="([^"]*)"', page.text))
