"""What 0.1.0 left of unfinished changes of address and of deactivated accounts."""

import os
from importlib import import_module

import httpx
import pytest
from django.apps import apps
from django.test import Client

from accounts.models import User
from benchmarks.services import SHARED_VARIABLE
from tests.accounts.steps import change_address, code_in, confirm, is_signed_in, reset_link_for, sign_in
from tests.pages import text_of
from tests.releases.stored import RELEASES, post

MIGRATION = import_module("accounts.migrations.0008_revoke_stale_access")
ASKED_FOR = "moved@example.org"


@pytest.fixture
def mover(patient):
    """As 0.1.0 left someone who had no verified address and did not follow the link, after the upgrade."""
    User.objects.update(email="")
    patient.emailaddress_set.create(email=ASKED_FOR)
    MIGRATION.drop_unfinished_changes(apps, None)
    client = Client()
    sign_in(client, ASKED_FOR)
    return client


@pytest.mark.skipif(SHARED_VARIABLE in os.environ, reason="a data folder is the default set-up's")
def test_the_stored_site_lets_in_exactly_those_whom_it_should(tmp_path):
    (release,) = (each for each in RELEASES if str(each) == "0.1.0-final")
    with release.unpacked(tmp_path) as site, httpx.Client(base_url=site.url, trust_env=False) as client:
        site.sql("UPDATE accounts_user SET is_active = TRUE")
        signed_in = []
        for (key,) in site.sql("SELECT session_key FROM django_session"):
            page = httpx.get(f"{site.url}/account/", cookies={"sessionid": key}, trust_env=False)
            signed_in += [page.text] if page.is_success else []
        assert len(signed_in) == 4 and "leaver@" not in "".join(signed_in)
        assert site.sql("SELECT 1 FROM accounts_token WHERE name = 'Forgotten'") == []
        assert site.sql("SELECT 1 FROM accounts_user WHERE email = ''") == []

        client.get("/accounts/login/")
        post(client, "/accounts/login/", login=ASKED_FOR, password=release.facts["password"])
        assert "mover" in client.get("/account/").text


def test_the_mover_can_take_back_the_old_address_and_the_other_hears_nothing(mover, mailoutbox):
    change_address(mover, "patient@example.org")
    assert not any(ASKED_FOR in mail.to for mail in mailoutbox)
    for address, works in (("patient@example.org", True), (ASKED_FOR, False)):
        client = Client()
        sign_in(client, address)
        assert is_signed_in(client) == works


def test_the_address_that_was_asked_for_resets_nothing_until_the_mover_confirms_it(mover, mailoutbox):
    assert not reset_link_for(Client(), ASKED_FOR)
    assert f"You have not confirmed {ASKED_FOR}" in text_of(mover.get("/accounts/email/"))
    mover.post("/accounts/email/", {"email": ASKED_FOR, "action_send": ""})
    confirm(mover, code_in(mailoutbox[-1].body))
    assert User.objects.get().email == ASKED_FOR and reset_link_for(Client(), ASKED_FOR)


def test_pending_addresses_go_and_crossed_accounts_come_apart(patient, make_user):
    crossed, emptied = make_user("crossed"), make_user("emptied")
    patient.emailaddress_set.create(email=patient.email, verified=True, primary=True)
    patient.emailaddress_set.create(email=ASKED_FOR)
    emptied.emailaddress_set.create(email=crossed.email, verified=True, primary=True)
    User.objects.filter(pk=emptied.pk).update(email="")
    MIGRATION.drop_unfinished_changes(apps, None)
    for user in User.objects.all():
        assert not user.emailaddress_set.exclude(email=user.email).exists()
        client = Client()
        sign_in(client, user.email)
        assert client.get("/account/").context["user"] == user
