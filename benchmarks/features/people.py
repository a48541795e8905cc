"""Accounts on the running site, and the histories that they start with. Set Django up first."""

import random
import uuid
from datetime import timedelta
from typing import Any

import httpx
from django.utils import timezone

from accounts.models import User
from benchmarks.people import SPANS, invent
from benchmarks.scratch_site import signed_in
from benchmarks.site import Site
from benchmarks.timing import wait_for
from predictions.check.form import HealthForm
from predictions.check.saving import save_check
from predictions.diary.result import NewReading
from predictions.diary.saving import add_imported
from predictions.models import Record
from predictions.models.job import PENDING

CHECKS, READINGS = 5, 200  # in a short history
PERSON = {"age": 58, "sex": "female", "height_cm": 172, "smoking": "never", "diabetes": "no"}
chance = random.Random()


class Person:
    def __init__(self, site: Site, **fields: Any) -> None:
        self.user = new_user(**fields)
        self.browser, self.api = signed_in(site, self.user)

    def get(self, path: str) -> httpx.Response:
        client = self.api if path.startswith("/api/") else self.browser
        return client.get(path, follow_redirects=True).raise_for_status()

    def submit(self, path: str, form: dict[str, Any]) -> httpx.Response:
        """The page that follows."""
        return self.browser.post(path, data=form, follow_redirects=True).raise_for_status()

    def new_clinician(self, site: Site) -> "Person":
        clinician = Person(site, name="Dr Busy", is_clinician=True)
        self.user.shares.create(clinician=clinician.user)
        return clinician


def new_user(**fields: Any) -> User:
    return User.objects.create_user(f"{uuid.uuid4().hex}@example.org", **fields)


def add_check(patient: User, days_ago: int = 0) -> uuid.UUID:
    """Of someone with no past illness, so that the model gives a result."""
    measured = {name: value for name, value in invent(chance).items() if name in SPANS}
    answers = measured | PERSON
    form = HealthForm({name: str(value) for name, value in answers.items()}, earlier=None)
    form.full_clean()
    return save_check(form, patient, patient, timezone.now() - timedelta(days_ago))


def wait_for_results() -> None:
    wait_for(lambda: not Record.objects.filter(state__in=PENDING).exists(), "the results")


def pressure() -> dict[str, Any]:
    return {"systolic_bp": chance.randint(115, 165), "diastolic_bp": chance.randint(65, 95)}


def with_history(site: Site, times: int) -> Person:
    """A check a month, and a reading twice a day."""
    patient, now = Person(site), timezone.localtime()
    for month in range(CHECKS * times, 0, -1):
        add_check(patient.user, 30 * month)
    readings = [
        NewReading(taken_at=now - timedelta(hours=12 * index), **pressure())
        for index in range(1, READINGS * times + 1)
    ]
    add_imported(patient.user, readings, "A cuff")
    wait_for_results()
    return patient
