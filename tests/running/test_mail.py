"""The site's emails, and a mail server that is away."""

import pytest
from django.core.cache import cache

from benchmarks.services import free_port
from benchmarks.site import PASSWORD
from cardioweb import checks
from tests.accounts.steps import ask_to_change_address, code_in, confirm, is_signed_in, set_up_two_factor
from tests.pages import text_of

ADDRESS = "Erika@example.org"


@pytest.fixture
def mail_away(settings):
    """Returns what brings it back."""
    cache.clear()
    working = settings.EMAIL_BACKEND
    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    return lambda: setattr(settings, "EMAIL_BACKEND", working)


def test_a_registration_is_told_and_gets_its_code_on_signing_in(db, client, settings, mail_away, mailoutbox):
    settings.VERIFY_EMAIL_AT_SIGN_IN, client.raise_request_exception = True, False
    answers = {"email": ADDRESS, "password1": PASSWORD, "password2": PASSWORD, "consent": "on"}
    page = client.post("/accounts/signup/", answers)
    assert page.status_code == 503 and "cannot send email just now" in page.text
    mail_away()
    client.post("/accounts/login/", {"login": ADDRESS, "password": PASSWORD})
    (sent,) = mailoutbox
    assert "CardioWeb, testserver" in sent.body
    confirm(client, code_in(sent.body))
    assert is_signed_in(client)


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


def test_an_invitation_stands_without_its_email_and_a_repeat_sends_it(
    client_of, clinician, mail_away, mailoutbox
):
    def invite():
        return text_of(client_of(clinician).post("/patients/invite/", {"email": ADDRESS}, follow=True))

    assert "could not be sent" in invite() and clinician.invitations.exists()
    mail_away()
    assert "Invitation sent" in invite() and len(mailoutbox) == 1


def test_a_change_of_address_is_told_and_can_be_tried_again_at_once(client_of, patient, mail_away):
    client = client_of(patient)
    client.raise_request_exception = False
    assert ask_to_change_address(client, ADDRESS).status_code == 503
    assert "We have sent" not in text_of(client.get("/accounts/confirm-email/", follow=True))
    mail_away()
    assert "We have sent" in text_of(ask_to_change_address(client, ADDRESS))


def test_an_admin_hears_that_the_owner_of_a_lost_phone_was_not_told(client_of, patient, make_user, mail_away):
    set_up_two_factor(client_of(patient))
    admin = client_of(make_user("admin", is_staff=True, is_superuser=True))
    action = {"action": "turn_off_two_factor", "_selected_action": [patient.pk]}
    assert "tell them yourself" in text_of(admin.post("/admin/accounts/user/", action, follow=True))


def test_a_site_that_only_prints_emails_claims_to_have_sent_none(client_of, clinician, settings, capsys):
    cache.clear()
    settings.EMAIL_BACKEND = "django.core.mail.backends.console.EmailBackend"
    client = client_of(clinician)
    for page in (
        client.post("/patients/invite/", {"email": ADDRESS}, follow=True),
        client.post("/accounts/password/reset/", {"email": ADDRESS}, follow=True),
        ask_to_change_address(client, ADDRESS),
    ):
        assert "sends no email" in text_of(page) and "sent" not in text_of(page)
    assert "You have confirmed" in text_of(confirm(client, code_in(capsys.readouterr().out)))


def test_the_operator_hears_of_it_at_the_start(db, mail_away):
    assert "Check EMAIL_URL" in " ".join(checks.cautions(serves_pages=True, is_whole=True))
