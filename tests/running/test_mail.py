"""The site's emails, and a mail server that is away."""

import pytest

from benchmarks.services import free_port
from benchmarks.site import PASSWORD
from cardioweb import checks

ADDRESS = "Erika@example.org"


@pytest.fixture
def mail_away(settings):
    """Returns what brings it back."""
    working = settings.EMAIL_BACKEND
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    return lambda: setattr(settings, "EMAIL_BACKEND", working)


def test_a_registration_is_told_and_gets_its_link_on_signing_in(db, client, settings, mail_away, mailoutbox):
    settings.ACCOUNT_EMAIL_VERIFICATION, client.raise_request_exception = "mandatory", False
    answers = {"email": ADDRESS, "password1": PASSWORD, "password2": PASSWORD, "consent": "on"}
    page = client.post("/accounts/signup/", answers)
    assert page.status_code == 503 and "cannot send email just now" in page.text
    mail_away()
    client.post("/accounts/login/", {"login": ADDRESS, "password": PASSWORD})
    (sent,) = mailoutbox
    assert "/accounts/confirm-email/" in sent.body and "CardioWeb, testserver" in sent.body


def test_a_reset_answers_alike_for_any_address(client, patient, mail_away):
    client.raise_request_exception = False
    for address in (patient.email, "nobody@example.org"):
        assert client.post("/accounts/password/reset/", {"email": address}).status_code == 503


def test_a_change_of_password_stands_without_its_notice(client_of, patient, mail_away):
    patient.emailaddress_set.create(email=patient.email, primary=True)
    new = {"oldpassword": PASSWORD, "password1": PASSWORD[::-1], "password2": PASSWORD[::-1]}
    assert client_of(patient).post("/accounts/password/change/", new).status_code == 302
    patient.refresh_from_db()
    assert patient.check_password(PASSWORD[::-1])


def test_the_operator_hears_of_it_at_the_start(db, mail_away):
    assert "Check EMAIL_URL" in " ".join(checks.cautions(serves_pages=True, is_whole=True))
