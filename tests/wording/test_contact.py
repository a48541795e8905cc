"""Whoever is told to ask the site is told how."""

import pytest
from django.urls import reverse

from cardioweb import environment
from tests.pages import text_of

PAGES = ("account_reset_password", "account_reset_password_done", "account_inactive", "privacy")


@pytest.mark.parametrize(
    ("contact", "link"),
    [
        ("help@example.org", "mailto:help@example.org"),
        ("+44 (0)20 7946 0000", "tel:+442079460000"),
        ("https://example.org/help?a=1&b=2", "https://example.org/help?a=1&amp;b=2"),
    ],
)
def test_pages_link_to_it_and_emails_end_with_it(client, patient, settings, mailoutbox, contact, link):
    settings.CONTACT = environment.contact(contact)
    for name in PAGES:
        assert f'href="{link}"' in client.get(reverse(name)).text
    client.post(reverse("account_reset_password"), {"email": patient.email})
    assert mailoutbox[0].body.strip().endswith(f"whoever runs this site at {contact}.")


def test_without_one_no_address_is_made_up(client, db):
    for name in PAGES:
        assert "ask the person or clinic that told you about it" in text_of(client.get(reverse(name)))


@pytest.mark.parametrize("value", ["Dr Who", "help@", "http://example.org", "javascript:alert(1)", "12"])
def test_what_reaches_nobody_is_refused(value):
    with pytest.raises(ValueError):
        environment.contact(value)


def test_a_dead_reset_link_offers_a_new_one(client, db):
    page = text_of(client.get(reverse("account_reset_password_from_key", args=["1", "used"])))
    assert "This link no longer works" in page and "Ask for a new link" in page
    assert "token" not in page.lower()
