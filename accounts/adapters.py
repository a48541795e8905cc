import base64
import logging
from contextlib import suppress
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.core import ratelimit
from allauth.mfa.adapter import DefaultMFAAdapter
from cryptography.fernet import Fernet
from django.conf import settings
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from accounts.emails import Unsent
from accounts.models import User

logger = logging.getLogger(__name__)


class AccountAdapter(DefaultAccountAdapter):
    def clean_email(self, email: str) -> str:
        """allauth would cut off what the column cannot hold."""
        User._meta.get_field("email").run_validators(email)
        return email

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            logger.exception("An email could not be sent. Check EMAIL_URL.")
            # Or the next try would be told that a link is on its way, and get none.
            ratelimit.clear(self.request, action="confirm_email", key=email.lower())
            raise Unsent from error

    def send_notification_mail(self, *args: Any, **kwargs: Any) -> None:
        with suppress(Unsent):  # the change that it tells of has been made
            super().send_notification_mail(*args, **kwargs)

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: object, **kwargs: object
    ) -> None:
        if message_template != "account/messages/logged_in.txt":  # the page itself shows that
            super().add_message(request, level, message_template, *args, **kwargs)


class MfaAdapter(DefaultMFAAdapter):
    """allauth stores two-factor secrets in clear unless told how to encrypt them."""

    def encrypt(self, text: str) -> str:
        return cipher(settings.SECRET_KEY).encrypt(text.encode()).decode()

    def decrypt(self, encrypted_text: str) -> str:
        return cipher(settings.SECRET_KEY).decrypt(encrypted_text).decode()


def cipher(secret_key: str) -> Fernet:
    derived = salted_hmac("two-factor secrets", "", secret_key, algorithm="sha256")
    return Fernet(base64.urlsafe_b64encode(derived.digest()))
