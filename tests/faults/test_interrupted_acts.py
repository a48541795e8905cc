"""Each narrow moment that the trial can only hit by chance."""

from datetime import timedelta

import pytest
import time_machine
from django.db import OperationalError, connection
from django.utils import timezone

from accounts.submissions.models import Submission
from benchmarks.faults.mail import MailServer
from predictions.models import Reminders
from predictions.reminders import sending
from tests.forms.tabs import browser_of, open_form


def test_a_reading_whose_process_died_after_saving_it_is_one_reading(patient):
    client, typed = browser_of(patient), {"systolic_bp": 128, "diastolic_bp": 79}
    form = open_form(client, "/diary/add/", **typed)
    first = client.post("/diary/add/", form)
    Submission.objects.all().delete()
    assert (client.post("/diary/add/", form).url, patient.readings.count()) == (first.url, 1)
    client.post("/diary/add/", open_form(client, "/diary/add/", **typed))
    assert patient.readings.count() == 2


@pytest.fixture
def mail(settings, patient):
    """With a reminder due, at noon."""
    settings.TIME_ZONE = "UTC"
    with time_machine.travel(timezone.now().replace(hour=12)), MailServer(seconds_to_answer=0) as server:
        patient.guided_weeks.create(first_day=timezone.localdate())
        Reminders.objects.create(patient=patient, of_guided_week=True, site_url="http://localhost")
        settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
        settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", server.port
        yield server


def send_due_after(wait):
    with time_machine.travel(timezone.now() + wait):
        sending.send_due()


def failing_once_mail_has_gone(mail, error):
    errors = [error]

    def execute(run, *query):
        if mail.reminders and errors:
            raise errors.pop()
        return run(*query)

    return connection.execute_wrapper(execute)


@pytest.mark.django_db(transaction=True)
def test_a_database_that_goes_just_after_a_reminder_has_causes_no_repeat(mail):
    with failing_once_mail_has_gone(mail, OperationalError()):
        sending.send_due()
    send_due_after(sending.CLAIM_LIFE)
    assert len(mail.reminders) == 1


def test_a_worker_that_dies_just_then_causes_one_repeat_under_the_same_id(mail):
    with failing_once_mail_has_gone(mail, SystemExit()), pytest.raises(SystemExit):
        sending.send_due()
    for wait in (sending.CLAIM_LIFE, 3 * sending.CLAIM_LIFE, timedelta(days=1)):
        send_due_after(wait)
    first, repeat, next_days = (each.message_id for each in mail.reminders)
    assert first == repeat != next_days


def test_a_reminder_that_the_server_puts_off_still_comes_that_day(mail):
    mail.answer_to_address = "450 Try again later"
    sending.send_due()
    assert not mail.reminders
    mail.answer_to_address = "250 OK"
    send_due_after(sending.CLAIM_LIFE)
    assert len(mail.reminders) == 1
