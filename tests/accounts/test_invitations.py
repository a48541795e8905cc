"""Inviting many patients, and the invitations that wait."""

from datetime import timedelta

import pytest
from aiosmtpd.controller import Controller
from django.db.models import F

from accounts.invitations import sending
from accounts.invitations.form import InvitationForm
from accounts.models import Invitation
from benchmarks.services import free_port
from tests.pages import text_of

PAGE = "/patients/invite/"


@pytest.fixture
def doctor(client_of, make_user):
    return client_of(make_user("doctor", is_clinician=True))


def invite(doctor, *addresses):
    return text_of(doctor.post(PAGE, {"email": "\n".join(addresses)}, follow=True))


def act(doctor, verb):
    return text_of(doctor.post(f"/invitations/{Invitation.objects.get().pk}/{verb}/", follow=True))


def age(**by):
    Invitation.objects.update(created_at=F("created_at") - timedelta(**by))


@pytest.mark.parametrize(
    "pasted",
    [
        "a@x.org,b@x.org",
        " A@x.org;\r\n\r\nb@x.org; a@x.org,",
        "a@x.org b@x.org",
        "a@x.org\u00a0 Bo <b@x.org>",
        '"Lee, Ann" <a@x.org>, O\'Neill, Bo J. <b@x.org>',
        "a@x.org <a@x.org>; bo.lee <b@x.org>",
        "Ann Lee\ta@x.org\t1961\nBo\tb@x.org\t1950",
    ],
)
def test_addresses_are_read_as_people_paste_them(pasted):
    form = InvitationForm({"email": pasted})
    assert form.is_valid() and sorted(form.cleaned_data["email"]) == ["a@x.org", "b@x.org"]


@pytest.mark.parametrize("slip", ["b.x.org", "bo lee@x.org", "b@x", "Bo <b@x.org", "Bo <>", "\nBo Lee"])
def test_a_slip_is_named_and_nothing_is_sent_or_lost(doctor, mailoutbox, slip):
    page = invite(doctor, f"a@x.org, {slip}")
    assert "is not an email address" in page and "a@x.org" in page
    assert not mailoutbox and not Invitation.objects.exists()


def test_the_answer_counts_what_was_sent_and_what_was_not(client_of, clinician, patient, mailoutbox):
    doctor = client_of(clinician)
    invite(doctor, "a@x.org")
    page = invite(doctor, "a@x.org", "b@x.org", "c@x.org", patient.email, clinician.email)
    for words in (
        "2 invitations sent",
        "not emailed again: 1",
        "list, and so not emailed: 1",
        "Your own address",
    ):
        assert words in page
    assert [mail.to for mail in mailoutbox] == [["a@x.org"], ["b@x.org"], ["c@x.org"]]


def test_a_request_emails_what_it_has_time_for_and_a_worker_the_rest(doctor, settings, monkeypatch):
    class Server:
        recipients_by_connection = {}

        async def handle_DATA(self, server, session, envelope):
            if envelope.rcpt_tos == ["50@x.org"]:
                return "550 No such mailbox"
            self.recipients_by_connection.setdefault(session.peer, []).extend(envelope.rcpt_tos)
            return "250 OK"

    settings.EMAIL_BACKEND = "django.core.mail.backends.smtp.EmailBackend"
    settings.EMAIL_HOST, settings.EMAIL_PORT = "127.0.0.1", free_port()
    monkeypatch.setattr(sending, "SECONDS_IN_A_REQUEST", 0)
    server = Controller(Server(), hostname="127.0.0.1", port=settings.EMAIL_PORT, ready_timeout=30)
    server.start()
    try:
        page = invite(doctor, *(f"{number}@x.org" for number in range(100)))
        assert "Invitation sent" in page and "99 more invitations are saved" in page
        for _ in range(2):
            sending.email_the_rest()
    finally:
        server.stop()
    assert [len(each) for each in Server.recipients_by_connection.values()] == [1, 49, 49]
    assert Invitation.objects.exclude(delivery="sent").get().email == "50@x.org"


def test_the_list_tells_nothing_of_an_account_its_refusal_or_its_new_address(doctor, client_of, patient):
    invite(doctor, patient.email)
    before = text_of(doctor.get(PAGE))
    client_of(patient).post(f"/invitations/{Invitation.objects.get().pk}/", {"answer": "decline"})
    for old, new in ((patient.email, "second@x.org"), ("second@x.org", "third@x.org")):
        Invitation.objects.readdress(old, new)
    assert patient.email in before and text_of(doctor.get(PAGE)) == before
    assert "Already invited" in invite(doctor, patient.email)
    assert "Invitation sent" in invite(doctor, "third@x.org")


def test_renewing_emails_it_again_once_a_day_and_restarts_its_life(doctor, patient, mailoutbox):
    invite(doctor, patient.email)
    age(days=29)
    assert "Invitation sent" in act(doctor, "renew") and "unchanged" in act(doctor, "renew")
    age(days=29)
    assert Invitation.objects.open_to(patient) and len(mailoutbox) == 2


def test_a_cancelled_one_cannot_be_accepted_and_still_counts_towards_the_limit(
    doctor, client_of, patient, monkeypatch
):
    monkeypatch.setattr(sending, "INVITATIONS_AN_HOUR", 2)
    invite(doctor, patient.email)
    address = f"/invitations/{Invitation.objects.get().pk}/"
    assert patient.email not in act(doctor, "cancel")
    answered = client_of(patient).post(address, {"answer": "accept"})
    assert answered.status_code == 404 and "That invitation is no longer open" in answered.text
    assert "you have 1 left" in invite(doctor, "a@x.org", "b@x.org") and not Invitation.objects.exists()
    invite(doctor, "a@x.org")
    age(days=2)
    assert "you have 0 left" in act(doctor, "renew")
