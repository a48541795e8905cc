"""What a person does on the account pages."""

import re
import time

from allauth.mfa.totp.internal import auth as totp
from django.core import mail

from benchmarks.site import PASSWORD

NEW_PASSWORD = "quite another phrase"


def sign_in(client, address, password=PASSWORD, **headers):
    return client.post("/accounts/login/", {"login": address, "password": password}, headers=headers)


def is_signed_in(client):
    return not client.get("/account/").get("Location", "").startswith("/accounts/login/")


def authenticator_code(secret, steps_ahead=0):
    return totp.format_hotp_value(totp.hotp_value(secret, int(time.time()) // 30 + steps_ahead))


def set_up_two_factor(client):
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    secret = client.get("/accounts/2fa/totp/activate/").context["form"].secret
    client.post("/accounts/2fa/totp/activate/", {"code": authenticator_code(secret)})
    return secret


def code_in(text):
    return re.findall(r"^(\w{4}-\w{4})\s*$", text, re.MULTILINE)[-1]


def ask_to_change_address(client, address):
    client.post("/accounts/reauthenticate/", {"password": PASSWORD})
    return client.post("/accounts/email/", {"email": address, "action_add": ""}, follow=True)


def confirm(client, code):
    return client.post("/accounts/confirm-email/", {"code": code}, follow=True)


def change_address(client, address):
    ask_to_change_address(client, address)
    return confirm(client, code_in(mail.outbox[-1].body))


def reset_link_for(client, address):
    client.post("/accounts/password/reset/", {"email": address})
    found = re.search(r"/accounts/password/reset/key/\S+", mail.outbox[-1].body)
    return found and found[0]


def reset_password(client, address):
    form_url = client.get(reset_link_for(client, address)).url
    client.post(form_url, {"password1": NEW_PASSWORD, "password2": NEW_PASSWORD})
