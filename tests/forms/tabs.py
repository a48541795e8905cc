"""Sends forms as a browser does: with the CSRF field of the page that they were on."""

import html
import re

from django.contrib.sessions.models import Session
from django.test import Client
from django.utils import timezone

from benchmarks.site import PASSWORD


def hidden_fields(page):
    found = re.findall(r'<input type="hidden" name="([^"]+)" value="([^"]*)"', page.text)
    return {name: html.unescape(value) for name, value in found}


def open_form(client, address, **answers):
    """What the page would send, as often as it is asked to."""
    return {"csrfmiddlewaretoken": hidden_fields(client.get(address))["csrfmiddlewaretoken"], **answers}


def sign_in(client, user, address="/accounts/login/"):
    return client.post(address, open_form(client, address, login=user.email, password=PASSWORD))


def browser_of(user):
    client = Client(enforce_csrf_checks=True)
    sign_in(client, user)
    return client


def expire_sessions():
    Session.objects.update(expire_date=timezone.now())
