import json
from datetime import timedelta

import pytest
from django.utils import timezone

from accounts.export import account_files
from accounts.invitations import sending
from accounts.models import Invitation, Share
from tests.pages import text_of


@pytest.fixture
def doctor(make_user):
    return make_user("doctor", is_clinician=True, workplace="Hill Street")


def test_sharing_starts_and_stops_on_the_next_request(client_of, patient, doctor, add_check):
    own, theirs, url = client_of(patient), client_of(doctor), add_check(patient).get_absolute_url()
    assert theirs.get(url).status_code == 404
    own.post(f"/sharing/{doctor.pk}/start/")
    assert theirs.get(url).status_code == 200
    own.post(f"/sharing/{doctor.pk}/stop/")
    assert theirs.get(url).status_code == 404


def test_a_share_ends_with_the_clinicians_approval(client_of, patient, clinician, add_check):
    client, url = client_of(clinician), add_check(patient).get_absolute_url()
    clinician.is_clinician = False
    clinician.save()
    assert client.get(url).status_code == 404


@pytest.mark.parametrize("flag", ["is_clinician", "is_active"])
def test_a_clinician_who_cannot_see_the_records_is_listed_as_paused(client_of, patient, clinician, flag):
    def listed():
        who_can, _, rest = text_of(client_of(patient).get("/sharing/")).partition("Who has seen your records")
        account = json.load(next(account_files(patient)).open())
        return "Stop sharing" in who_can, "Stop sharing" in rest, len(account["shared_with"])

    for stands, expected in ((False, (False, True, 0)), (True, (True, False, 1))):
        setattr(clinician, flag, stands)
        clinician.save()
        assert listed() == expected


def test_only_approved_clinicians_can_be_found_and_never_by_email(client_of, patient, doctor, make_user):
    client, other = client_of(patient), make_user("other")
    make_user("invented", is_clinician=True, is_example=True)

    def found(query):
        return client.get("/sharing/", {"q": query}).context["clinicians"]

    assert found("") == found("hill doc") == [doctor]
    assert found(doctor.email) == []
    doctor.workplace = "Clínica São João"
    doctor.save(update_fields=["workplace"])
    assert found("clinica SAO") == found("Joa\u0303o") == [doctor]
    assert found("hill") == []
    assert client.post(f"/sharing/{other.pk}/start/").status_code == 404


def test_an_invitation_looks_the_same_whether_or_not_there_is_an_account(
    client_of, patient, doctor, mailoutbox
):
    client = client_of(doctor)
    pages = [
        text_of(client.post("/patients/invite/", {"email": email}, follow=True))
        for email in (patient.email.upper(), "nobody@example.org")
    ]
    assert pages[0] == pages[1]
    assert mailoutbox[0].body == mailoutbox[1].body
    assert not Share.objects.exists()


@pytest.mark.parametrize(("answer", "shares"), [("accept", 1), ("decline", 0)])
def test_the_patient_decides_on_an_invitation(client_of, patient, doctor, answer, shares):
    client_of(doctor).post("/patients/invite/", {"email": patient.email})
    client = client_of(patient)
    assert "has asked to see your records" in text_of(client.get("/"))
    client.post(f"/invitations/{Invitation.objects.get().pk}/", {"answer": answer})
    assert (Share.objects.count(), Invitation.objects.open_to(patient).count()) == (shares, 0)


def test_an_old_invitation_cannot_be_accepted(client_of, patient, doctor):
    old = doctor.invitations.create(email=patient.email, created_at=timezone.now() - timedelta(days=31))
    assert client_of(patient).post(f"/invitations/{old.pk}/", {"answer": "accept"}).status_code == 404


def test_invitations_are_rate_limited(client_of, doctor, mailoutbox, monkeypatch):
    monkeypatch.setattr(sending, "INVITATIONS_AN_HOUR", 2)
    for name in "aabc":
        client_of(doctor).post("/patients/invite/", {"email": f"{name}@example.org"})
    assert [mail.to for mail in mailoutbox] == [["a@example.org"], ["b@example.org"]]


def test_an_invitation_says_sent_only_when_it_was(client_of, patient, clinician, mailoutbox):
    def says_sent(email):
        page = client_of(clinician).post("/patients/invite/", {"email": email}, follow=True)
        return "Invitation sent" in text_of(page)

    new = "new@example.org"
    assert [says_sent(email) for email in (new, new, patient.email, clinician.email)] == [True, *[False] * 3]
    Invitation.objects.update(created_at=timezone.now() - timedelta(days=31))
    assert says_sent(new)
    assert [mail.to for mail in mailoutbox] == [[new], [new]]


def test_an_address_that_grows_too_long_in_lower_case_is_refused(client_of, doctor):
    page = client_of(doctor).post("/patients/invite/", {"email": "İ" * 149 + "@example.org"})
    assert page.context["form"].errors and not doctor.invitations.exists()
