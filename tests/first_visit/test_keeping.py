import time

import pytest
from django.contrib.sessions.models import Session
from django.core import mail
from django.test import Client

from benchmarks.site import PASSWORD
from predictions.check.visitor import keeping
from predictions.models import Record
from tests.accounts.steps import code_in, confirm, sign_in
from tests.first_visit.browsing import SIX, hidden_in, keep, sign_up
from tests.pages import text_of

pytestmark = pytest.mark.django_db


def test_registering_saves_the_answers_once(client):
    address = keep(client, SIX | {"weight_kg": "177.25", "weight_kg_unit": "lb", "country": "GB"})
    assert not Record.objects.exists() and not Session.objects.exists()
    assert "saved as your first heart check" in text_of(client.get("/accounts/signup/", {"next": address}))

    page = sign_up(client, "sam", next=address)
    record = Record.objects.get(patient__email="sam@example.org")
    assert page.redirect_chain == [(record.get_absolute_url(), 302)]
    assert (record.inputs["typed"]["weight_kg"], record.inputs["answers"]["country"]) == (
        ["177.25", "lb", ""],
        "GB",
    )

    assert "No answers are waiting" in text_of(client.get(address, follow=True))  # the back button
    client.post("/accounts/logout/")
    sign_in(client, "sam@example.org")
    assert Record.objects.count() == 1


@pytest.mark.parametrize("is_interrupted", [False, True])
def test_they_wait_for_the_emailed_code(client, settings, is_interrupted):
    settings.VERIFY_EMAIL_AT_SIGN_IN = True
    sign_up(client, "sam", next=keep(client))
    if is_interrupted:
        settings.ACCOUNT_RATE_LIMITS = {"confirm_email": ""}  # or a second code would have to wait
        client.post("/accounts/logout/")
        sign_in(client, "sam@example.org")
    assert not Record.objects.exists()
    page = confirm(client, code_in(mail.outbox[-1].body))
    assert page.context["record"] == Record.objects.get()


def test_nobody_else_in_that_browser_gets_them(client, settings, patient):
    keep(client)
    assert "first heart check" not in text_of(client.get("/accounts/signup/"))
    sign_up(client, "next-in-line")
    client.post("/accounts/logout/")

    settings.VERIFY_EMAIL_AT_SIGN_IN = True
    sign_up(client, "never-confirms", next=keep(client))
    client.post("/accounts/logout/")  # the Cancel button under the code
    settings.VERIFY_EMAIL_AT_SIGN_IN = False
    assert sign_in(client, patient.email).url == "/"
    assert not Record.objects.exists()


def test_the_address_alone_gives_nothing_nor_does_it_after_an_hour(client, monkeypatch):
    address = keep(client)
    assert "No answers are waiting" in text_of(sign_up(Client(), "elsewhere", next=address))
    later = time.time() + keeping.LIFE.total_seconds() + 1
    monkeypatch.setattr(time, "time", lambda: later)
    assert "No answers are waiting" in text_of(sign_up(client, "late", next=address))
    assert not Record.objects.exists()


def test_an_existing_account_is_asked_to_confirm_them(client, patient, add_check):
    add_check(patient, run=False)
    address = keep(client, SIX | {"smoking": "current"}, sign_in="")
    page = client.post(
        "/accounts/login/", {"login": patient.email, "password": PASSWORD, "next": address}, follow=True
    )
    form = page.context["form"]
    assert "Check that they are yours" in text_of(page) and Record.objects.count() == 1
    assert (form["smoking"].value(), form["hdl"].value().text) == ("current", "45")

    assert (
        client.post(address, hidden_in(page, 'class="check"') | SIX | {"smoking": "current"}).status_code
        == 302
    )
    assert Record.objects.count() == 2 and client.get(address).url == "/"
