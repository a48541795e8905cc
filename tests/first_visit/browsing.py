"""Sending a page's own form, as a browser would."""

import html
import re

from benchmarks.site import PASSWORD
from tests.people import MINIMAL, NO_EMERGENCY

SIX = MINIMAL | NO_EMERGENCY


def hidden_in(response, form='id="answers"'):
    inside = re.search(f"<form[^>]*{form}.*?</form>", response.text, re.DOTALL)[0]
    fields = re.findall(r'<input type="hidden" name="([^"]+)" value="([^"]*)"', inside)
    return {name: html.unescape(value) for name, value in fields}


def offered(response):
    return re.findall(r'(?:name="step" value="|/add/)([a-z-]+)', response.text)


def keep(client, answers=SIX, **button):
    """From the result to the page that registers or signs in. Returns that page's `next`."""
    page = client.post("/start/keep/", hidden_in(client.post("/start/", answers)) | button, follow=True)
    return page.context["redirect_field_value"]


def sign_up(client, name, **fields):
    details = {"email": f"{name}@example.org", "password1": PASSWORD, "password2": PASSWORD, "consent": "on"}
    return client.post("/accounts/signup/", details | fields, follow=True)
