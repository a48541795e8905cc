import email
import re
from contextlib import contextmanager
from datetime import date, timedelta

import httpx
import pytest
from aiosmtpd.controller import Controller
from django.test import Client
from icalendar import Calendar

from benchmarks.services import free_port
from benchmarks.site import Site
from benchmarks.timing import wait_for
from predictions.reminders.sending import send_due
from tests.pages import text_of

ALL = dict.fromkeys(("of_steps", "of_guided_week", "of_yearly_check"), "on")


class Inbox(list):
    refused = ()

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.refused:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.append(email.message_from_bytes(envelope.content))
        return "250 OK"


@contextmanager
def mail_server(port):
    server = Controller(inbox := Inbox(), hostname="127.0.0.1", port=port)
    server.start()
    try:
        yield inbox
    finally:
        server.stop()


@pytest.fixture
def days_with_email(clock, mailoutbox):
    """Counted from today, as a worker looks twice on each."""

    def run(days):
        sent_on = []
        for day in range(days):
            before = len(mailoutbox)
            for _twice in range(2):
                send_due()
            sent_on += [day] * (len(mailoutbox) - before)
            clock.shift(timedelta(days=1))
        return sent_on

    return run


@pytest.mark.parametrize(
    ("chosen", "days"),
    [(None, []), ({}, []), ({"of_steps": "on"}, [30]), ({"of_guided_week": "on"}, [0, 1, 2, 3, 4, 5, 6])],
)
def test_only_what_was_chosen_is_sent_and_once(own, patient, add_check, days_with_email, chosen, days):
    add_check(patient, systolic_bp=150)
    own.post("/diary/week/")
    if chosen is not None:
        own.post("/reminders/", chosen)
    assert days_with_email(40) == days


def test_a_check_that_is_a_year_old_is_told_of_once(own, clock, patient, add_check, days_with_email):
    add_check(patient, systolic_bp=150)
    own.post("/reminders/", {"of_yearly_check": "on"})
    clock.shift(timedelta(days=362))
    assert days_with_email(6) == [3]
    own.post("/reminders/", {"of_yearly_check": "on"})
    assert days_with_email(2) == []


def test_a_scanner_cannot_stop_them_and_one_click_can(own, days_with_email, mailoutbox):
    own.post("/diary/week/")
    own.post("/reminders/", ALL)
    days_with_email(1)
    (sent,), stranger = mailoutbox, Client(enforce_csrf_checks=True)
    assert not re.search("pressure|week|step|check|heart|patient", sent.subject + sent.body, re.IGNORECASE)
    url = sent.extra_headers["List-Unsubscribe"].strip("<>")
    assert url in sent.body and "Stop all reminders" in text_of(stranger.get(url))
    assert days_with_email(1) == [0]
    for _twice in range(2):
        assert "reminders are off" in text_of(stranger.post(url, {"List-Unsubscribe": "One-Click"}))
    assert days_with_email(2) == []


def test_they_outlast_an_outage_and_a_refused_address_holds_nobody_up(clock, settings, make_user, client_of):
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    for name in ("first", "gone", "last"):
        client = client_of(make_user(name))
        client.post("/diary/week/")
        client.post("/reminders/", ALL)
    send_due()
    with mail_server(settings.EMAIL_PORT) as inbox:
        inbox.refused = ["gone@example.org"]
        for _twice in range(2):
            send_due()
    assert sorted(each["To"] for each in inbox) == ["first@example.org", "last@example.org"]


def test_two_real_workers_send_each_once_through_a_real_mail_server(tmp_path):
    port, people = free_port(), 4
    site = Site(tmp_path, EMAIL_URL=f"smtp://127.0.0.1:{port}")
    with mail_server(port) as inbox:
        with site:
            for _each in range(people):
                client = site.new_patient()
                client.post("/diary/week/")
                client.post("/reminders/", data=ALL)
        # Both workers come to their chores together, just after they start.
        site.options = ["--scan-workers", "2"]
        with site:
            seen_to = "SELECT 1 FROM predictions_reminders WHERE last_sent_on IS NOT NULL"
            wait_for(lambda: len(site.sql(seen_to)) == people, "the reminders")
            assert len(site.processes("scans worker")) == 2
            sent = inbox[-1]
            path = httpx.URL(sent["List-Unsubscribe"].strip("<> \r\n")).path
            stopped = httpx.post(site.url + path, data={"List-Unsubscribe": "One-Click"}, trust_env=False)
    assert sent["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click" and "are off" in stopped.text
    assert len(inbox) == len({each["To"] for each in inbox}) == people


def test_a_step_downloads_as_an_event_that_gives_only_its_day(own, patient, add_check):
    add_check(patient, systolic_bp=150)
    link = re.search(r'href="(/reminders/calendar/[^"]+)"', own.get("/").text)[1]
    first, second = (Calendar.from_ical(own.get(link).content).events[0] for _twice in range(2))
    assert (first.start, first.summary, first.uid) == (date(2027, 4, 9), "CardioWeb reminder", second.uid)
    assert not re.search("pressure|doctor", own.get(link).text)
    assert "no longer in your plan" in text_of(own.get("/reminders/calendar/valve/", follow=True))
