"""Emails say only that something is ready. They carry no health data, and no text that a user typed."""

import logging

from django.conf import settings
from django.core.mail import send_mail
from django.core.mail.backends.base import BaseEmailBackend
from django.urls import reverse
from django.utils.functional import Promise
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.languages import in_language_of, translation_notice
from accounts.models import User

logger = logging.getLogger(__name__)

SOMETHING_NEW = gettext_lazy("Something new is ready for you")


class Unsent(Exception):
    """The mail server did not take an email that someone is waiting for."""


def mail_is_printed() -> bool:
    """Whether the site has no mail server, so that no page may say that an email was sent."""
    return settings.EMAIL_BACKEND == "django.core.mail.backends.console.EmailBackend"


def with_notice(body: str) -> str:
    notice = translation_notice()
    return f"{body.rstrip()}\n\n{notice}\n" if notice else body


def notify(address: str, news: Promise, *, page: str = "home", over: BaseEmailBackend | None = None) -> bool:
    """Returns whether the mail server took it. What it announces is saved, and shows on the site regardless.

    `news` is lazy, since it is said in the recipient's language.
    `over` is a connection to leave open for the next email. The caller closes it.
    """
    link = settings.SITE_URL + reverse(page) if settings.DEPLOYED else ""
    with in_language_of(User.objects.filter(email=address).first()):
        subject = f"{settings.ACCOUNT_EMAIL_SUBJECT_PREFIX}{news}"
        how = _("Sign in to CardioWeb, or register with this address, to see it.")
        body = with_notice(f"{news}.\n\n{how}\n{link}\n")
    try:
        if over:
            over.open()
        send_mail(subject, body, None, [address], connection=over)
    except OSError:
        logger.exception("An email could not be sent. Check EMAIL_URL.")
        return False
    return True
