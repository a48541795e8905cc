import stat
from datetime import timedelta

import pytest
from allauth.mfa.models import Authenticator
from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from benchmarks.site import Site
from tests.accounts.steps import authenticator_code, set_up_two_factor, sign_in

DEPLOYED = {"CARDIOWEB_URL": "https://heart.example.org"}


def test_two_factor_login_works_and_its_secret_is_encrypted(client, patient):
    sign_in(client, patient.email)
    secret = set_up_two_factor(client)
    assert secret not in str(list(Authenticator.objects.values()))

    again = Client()
    assert sign_in(again, patient.email).url == "/accounts/2fa/authenticate/"
    assert again.get("/history/").status_code == 302
    again.post("/accounts/2fa/authenticate/", {"code": authenticator_code(secret, 1)})
    assert again.get("/history/").status_code == 200


@pytest.mark.parametrize(("role", "path"), [("is_clinician", "/patients/"), ("is_staff", "/admin/")])
def test_on_a_deployed_site_clinicians_and_admins_need_two_factor(
    client, client_of, make_user, patient, settings, role, path
):
    settings.DEPLOYED = True
    assert client_of(patient).get("/history/").status_code == 200
    sign_in(client, make_user("staff", **{role: True}).email)
    assert client.get(path).url == "/accounts/2fa/totp/activate/"
    set_up_two_factor(client)
    assert client.get(path).status_code == 200


@pytest.mark.parametrize(("proxies", "other_gets_in"), [(1, True), (0, False)])
def test_one_person_cannot_lock_out_the_others_behind_a_proxy(
    make_user, patient, settings, proxies, other_gets_in
):
    settings.ALLAUTH_TRUSTED_PROXY_COUNT = proxies
    for index in range(11):
        sign_in(Client(), make_user(f"target{index}").email, "wrong", x_forwarded_for="192.0.2.1")
    assert sign_in(Client(), patient.email, x_forwarded_for="192.0.2.1").status_code != 302
    assert (sign_in(Client(), patient.email, x_forwarded_for="192.0.2.2").status_code == 302) == other_gets_in


def test_activity_renews_a_session_but_polling_does_not(client_of, patient, add_check, monkeypatch):
    monkeypatch.setattr("accounts.middleware.SESSION_RENEWAL_SECONDS", 0)
    record, client = add_check(patient, run=False), client_of(patient)
    session = Session.objects.filter(pk=client.session.session_key)
    soon = timezone.now() + timedelta(minutes=1)
    session.update(expire_date=soon)
    client.get(f"/records/{record.pk}/status/", headers={"HX-Request": "true"})
    assert session.get().expire_date == soon
    client.get("/history/")
    assert timedelta(minutes=29) < session.get().expire_date - timezone.now() <= timedelta(minutes=30)

    session.update(expire_date=timezone.now())
    assert client.get("/history/").url.startswith("/accounts/login/")
    assert client.get(f"/records/{record.pk}/status/", headers={"HX-Request": "true"})["HX-Refresh"] == "true"


def test_pages_are_never_cached_and_allow_no_inline_script(client_of, patient, add_check):
    response = client_of(patient).get(add_check(patient).get_absolute_url())
    assert "no-store" in response["Cache-Control"]
    assert "default-src 'self'" in response["Content-Security-Policy"]
    assert "unsafe" not in response["Content-Security-Policy"]


def test_a_deployed_site_passes_the_deployment_checks_and_keeps_its_folder_private(tmp_path):
    site = Site(tmp_path, own_disk=True, **DEPLOYED)
    assert "no issues" in site.manage("check", "--deploy", "--fail-level", "WARNING")
    assert [stat.S_IMODE(path.stat().st_mode) for path in (site.data, site.data / "secret_key")] == [
        0o700,
        0o600,
    ]


def test_a_deactivated_account_is_signed_out_at_once(client_of, patient):
    client = client_of(patient)
    assert client.get("/history/").status_code == 200
    patient.is_active = False
    patient.save()
    assert client.get("/history/").status_code == 302
