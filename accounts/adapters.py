import base64

from allauth.account.adapter import DefaultAccountAdapter
from allauth.mfa.adapter import DefaultMFAAdapter
from cryptography.fernet import Fernet
from django.conf import settings
from django.http import HttpRequest
from django.utils.crypto import salted_hmac

from accounts.models import User


class AccountAdapter(DefaultAccountAdapter):
    def clean_email(self, email: str) -> str:
        """allauth would cut off what the column cannot hold."""
        User._meta.get_field("email").run_validators(email)
        return email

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
