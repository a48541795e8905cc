import pytest
from allauth.account.adapter import get_adapter
from allauth.account.models import EmailAddress
from django.apps import apps
from django.test import Client

from accounts.models import Invitation
from benchmarks.site import PASSWORD
from tests.accounts.steps import (
    ask_to_change_address,
    change_address,
    code_in,
    confirm,
    is_signed_in,
    reset_link_for,
    reset_password,
    set_up_two_factor,
    sign_in,
)
from tests.pages import text_of

OLD, NEW = "patient@example.org", "new@example.org"


@pytest.fixture(params=["default", "deployed"])
def owner(request, settings, client_of, patient):
    is_deployed = request.param == "deployed"
    settings.DEPLOYED = settings.VERIFY_EMAIL_AT_SIGN_IN = is_deployed
    settings.MFA_ALLOW_UNVERIFIED_EMAIL = not is_deployed
    patient.emailaddress_set.create(email=OLD, primary=True, verified=is_deployed)
    return client_of(patient)


def addresses_of(user):
    user.refresh_from_db()
    return {user.email, *user.emailaddress_set.values_list("email", flat=True)}


def signs_in(address):
    client = Client()
    sign_in(client, address)
    return is_signed_in(client)


def test_an_unconfirmed_address_has_no_power(owner, patient, mailoutbox):
    ask_to_change_address(owner, NEW)
    (sent,) = mailoutbox
    assert sent.to == [NEW] and "Patient" not in sent.body and OLD not in sent.body
    assert "Patient" not in text_of(confirm(Client(), code_in(sent.body)))
    assert not reset_link_for(Client(), NEW)
    assert addresses_of(patient) == {OLD}
    assert signs_in(OLD) and not signs_in(NEW)


def test_the_owners_code_makes_the_change_and_the_old_address_is_told(owner, patient, mailoutbox):
    old_link = reset_link_for(Client(), OLD)
    assert f"You have confirmed {NEW}" in text_of(change_address(owner, NEW))
    assert mailoutbox[-1].to == [OLD] and NEW in mailoutbox[-1].body
    assert addresses_of(patient) == {NEW}
    assert signs_in(NEW) and not signs_in(OLD)
    assert "This link no longer works" in text_of(Client().get(old_link))


def test_it_takes_the_password(owner, mailoutbox):
    answer = owner.post("/accounts/email/", {"email": NEW, "action_add": ""})
    assert answer.url.startswith("/accounts/reauthenticate/") and not mailoutbox


def test_a_code_dies_with_the_password(owner, patient, mailoutbox):
    ask_to_change_address(owner, NEW)
    reset_password(Client(), OLD)
    confirm(owner, code_in(mailoutbox[0].body))
    assert addresses_of(patient) == {OLD}


def test_a_code_dies_after_three_wrong_ones(owner, patient, mailoutbox):
    ask_to_change_address(owner, NEW)
    for code in ("1", "2", "3", code_in(mailoutbox[0].body)):
        confirm(owner, code)
    assert addresses_of(patient) == {OLD}


def test_two_people_can_leave_a_change_unfinished(owner, patient, make_user, client_of):
    other = make_user("other")
    for client, address in ((owner, NEW), (client_of(other), "third@example.org")):
        assert address in text_of(ask_to_change_address(client, address))
    assert (addresses_of(patient), addresses_of(other)) == ({OLD}, {"other@example.org"})


def test_another_accounts_address_is_refused_only_to_someone_who_reads_its_mail(
    owner, patient, make_user, mailoutbox
):
    other = make_user("other")
    free, taken = (text_of(ask_to_change_address(owner, address)) for address in (NEW, other.email))
    assert free.replace(NEW, other.email) == taken
    assert "already registered" in text_of(confirm(owner, code_in(mailoutbox[-1].body)))
    assert (addresses_of(patient), addresses_of(other)) == ({OLD}, {"other@example.org"})


def test_an_address_taken_at_the_last_moment_changes_nothing(owner, patient, make_user):
    request, other = owner.get("/account/").wsgi_request, make_user("other")
    assert not get_adapter().confirm_email(request, EmailAddress(user=patient, email=other.email))
    assert addresses_of(patient) == {OLD}


def test_it_works_with_two_factor_login(owner, patient):
    set_up_two_factor(owner)
    change_address(owner, NEW)
    assert addresses_of(patient) == {NEW}


def test_a_repeat_claims_no_second_email_and_leaves_the_first_code_good(owner, patient, mailoutbox):
    first, second = (ask_to_change_address(owner, NEW) for _ in range(2))
    assert "We have sent" in first.text and second.status_code == 429 and "sent" not in second.text
    (sent,) = mailoutbox
    confirm(owner, code_in(sent.body))
    assert addresses_of(patient) == {NEW}


def test_invitations_follow_the_person_and_go_with_their_account(owner, patient, make_user):
    once, twice = (make_user(name, is_clinician=True) for name in ("once", "twice"))
    for clinician, address in ((once, OLD), (twice, OLD), (twice, NEW)):
        clinician.invitations.create(email=address)
    change_address(owner, NEW)
    patient.refresh_from_db()
    assert [each.clinician for each in Invitation.objects.open_to(patient)] == [once, twice]

    owner.post("/account/delete/", {"password": PASSWORD})
    everything = str([list(model.objects.values()) for model in apps.get_models() if model._meta.managed])
    assert once.email in everything and OLD not in everything and NEW not in everything


def test_asking_for_someones_address_does_not_stop_them_signing_in(owner, make_user, settings):
    other = make_user("other")
    other.emailaddress_set.create(email=other.email, primary=True, verified=settings.DEPLOYED)
    ask_to_change_address(owner, other.email)
    assert signs_in(other.email)
