"""Each way of recovering an account shuts out a session, a token and a half-finished sign-in."""

import io
from types import SimpleNamespace
from unittest import mock

import pytest
from allauth.mfa.models import Authenticator
from django.core.management import call_command
from django.test import Client

from accounts import tokens
from accounts.models import User
from benchmarks.site import PASSWORD
from tests.accounts.steps import (
    NEW_PASSWORD,
    authenticator_code,
    is_signed_in,
    reset_password,
    set_up_two_factor,
    sign_in,
)
from tests.pages import text_of


@pytest.fixture
def world(patient, make_user, client_of):
    owner, halfway = client_of(patient), Client()
    secret = set_up_two_factor(owner)
    assert sign_in(halfway, patient.email).url == "/accounts/2fa/authenticate/"
    return SimpleNamespace(
        user=patient,
        owner=owner,
        admin=client_of(make_user("admin", is_staff=True, is_superuser=True)),
        phone=client_of(patient),
        token=tokens.issue(patient, "Left behind"),
        halfway=halfway,
        secret=secret,
    )


def ways_in(world):
    """Whether the session, the token and the half-finished sign-in each still work."""
    world.halfway.post("/accounts/2fa/authenticate/", {"code": authenticator_code(world.secret, 1)})
    listed = Client().get("/api/records", headers={"Authorization": f"Bearer {world.token}"})
    return [is_signed_in(world.phone), listed.status_code == 200, is_signed_in(world.halfway)]


def change_password(world):
    new = {"oldpassword": PASSWORD, "password1": NEW_PASSWORD, "password2": NEW_PASSWORD}
    world.owner.post("/accounts/password/change/", new)


def change_password_as_admin(world):
    User.objects.filter(pk=world.user.pk).update(is_staff=True)
    new = {"old_password": PASSWORD, "new_password1": NEW_PASSWORD, "new_password2": NEW_PASSWORD}
    world.owner.post("/admin/password_change/", new)


def reset_by_email(world):
    reset_password(Client(), world.user.email)


def run_changepassword(world):
    with mock.patch("getpass.getpass", return_value=NEW_PASSWORD):
        call_command("changepassword", world.user.email, stdout=io.StringIO())


def turn_off_two_factor(world):
    world.owner.post("/accounts/2fa/totp/deactivate/")


def have_two_factor_turned_off(world):
    action = {"action": "turn_off_two_factor", "_selected_action": [world.user.pk]}
    return world.admin.post("/admin/accounts/user/", action, follow=True)


def deactivate_and_reactivate(world):
    for fields in ({}, {"is_active": "on"}):
        assert world.admin.post(f"/admin/accounts/user/{world.user.pk}/change/", fields).status_code == 302


@pytest.mark.parametrize(
    ("recover", "owner_stays"),
    [
        (change_password, True),
        (change_password_as_admin, True),
        (turn_off_two_factor, True),
        (reset_by_email, False),
        (run_changepassword, False),
        (have_two_factor_turned_off, False),
        (deactivate_and_reactivate, False),
    ],
)
def test_recovery_closes_every_other_way_in(world, recover, owner_stays):
    recover(world)
    assert ways_in(world) == [False] * 3
    assert is_signed_in(world.owner) == owner_stays


def test_other_changes_close_none(world):
    world.owner.post("/account/", {"name": "Renamed"})
    world.admin.post(f"/admin/accounts/user/{world.user.pk}/change/", {"is_active": "on", "name": "Again"})
    assert ways_in(world) == [True] * 3


def test_a_stronger_hash_of_the_same_password_revokes_no_token(world, settings):
    settings.PASSWORD_HASHERS = [
        "django.contrib.auth.hashers.ScryptPasswordHasher",
        *settings.PASSWORD_HASHERS,
    ]
    sign_in(Client(), world.user.email)
    world.user.refresh_from_db()
    assert world.user.password.startswith("scrypt") and tokens.user_with(world.token)


def test_the_owner_is_told_once_that_an_admin_turned_off_two_factor(world, mailoutbox):
    mailoutbox.clear()
    have_two_factor_turned_off(world)
    assert "already off" in text_of(have_two_factor_turned_off(world))
    (sent,) = mailoutbox
    assert sent.to == [world.user.email] and "An admin turned off" in sent.body


def test_the_two_factor_pages_offer_a_recovery_code_and_take_one(world):
    assert "recovery codes" in text_of(world.owner.get("/accounts/2fa/reauthenticate/"))
    assert "recovery codes" in text_of(world.halfway.get("/accounts/2fa/authenticate/"))
    codes = Authenticator.objects.get(type=Authenticator.Type.RECOVERY_CODES).wrap().get_unused_codes()
    world.halfway.post("/accounts/2fa/authenticate/", {"code": codes[0]})
    assert is_signed_in(world.halfway)
