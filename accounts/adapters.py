import base64
import logging
from contextlib import nullcontext, suppress
from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from allauth.account.models import EmailAddress
from allauth.core import ratelimit
from allauth.mfa.adapter import DefaultMFAAdapter
from cryptography.fernet import Fernet
from django.conf import settings
from django.contrib import messages
from django.core.mail import EmailMessage
from django.db import IntegrityError, transaction
from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from django.utils.translation import get_language, gettext_lazy

from accounts.emails import Unsent, with_notice
from accounts.languages import in_language_of
from accounts.models import Invitation, User

logger = logging.getLogger(__name__)

# The page that follows each of these says so itself.
UNSHOWN_MESSAGES = {"account/messages/logged_in.txt", "account/messages/email_confirmation_sent.txt"}


class AccountAdapter(DefaultAccountAdapter):
    # allauth's own words speak of tokens, and blame failed attempts where a code has only just been sent.
    error_messages = DefaultAccountAdapter.error_messages | {
        "too_many_login_attempts": gettext_lazy(
            "Too many tries in a short time. Wait a little, then try again."
        ),
        "incorrect_code": gettext_lazy("That code is not right. Check it, and type it again."),
        "invalid_password_reset": gettext_lazy("This link no longer works. Ask for a new one."),
    }

    def clean_email(self, email: str) -> str:
        """allauth would cut off what the column cannot hold."""
        User._meta.get_field("email").run_validators(email)
        return email

    def get_login_stages(self) -> list[str]:
        stages: list[str] = super().get_login_stages()
        if not settings.VERIFY_EMAIL_AT_SIGN_IN:
            stages.remove("allauth.account.stages.EmailVerificationStage")
        return stages

    def authenticate(self, request: HttpRequest, **credentials: Any) -> User | None:
        """allauth refuses an unconfirmed address that has just been sent a code, even if no other is due."""
        user: User | None = super().authenticate(request, **credentials)
        if user and "email" in credentials and not settings.VERIFY_EMAIL_AT_SIGN_IN:
            self._allow_another_code(credentials["email"])
        return user

    def _allow_another_code(self, email: str) -> None:
        ratelimit.clear(self.request, action="confirm_email", key=email.lower())

    def confirm_email(self, request: HttpRequest, email_address: EmailAddress) -> bool:
        """Takes the address first. allauth would stop halfway if another account had just taken it."""
        try:
            _move(email_address.user, email_address.email)
        except IntegrityError:
            messages.error(request, self.error_messages["email_taken"])
            return False
        return bool(super().confirm_email(request, email_address))

    def set_password(self, user: User, password: str) -> None:
        """allauth would save every field, and so undo a deactivation made while it was hashing."""
        user.set_password(password)
        user.save(update_fields=["password"])

    def new_user(self, request: HttpRequest) -> User:
        return User(language=get_language() or "")

    def render_mail(
        self, template_prefix: str, email: str, context: dict[str, Any], headers: Any = None
    ) -> EmailMessage:
        """An address with no account is taken to belong to whoever has just typed it."""
        recipient = User.objects.filter(email=email.lower()).first() or context.get("user")
        with in_language_of(recipient) if recipient else nullcontext():
            mail: EmailMessage = super().render_mail(template_prefix, email, context, headers)
            mail.body = with_notice(str(mail.body))
        return mail

    def send_mail(self, template_prefix: str, email: str, context: dict[str, Any]) -> None:
        try:
            super().send_mail(template_prefix, email, context)
        except OSError as error:
            logger.exception("An email could not be sent. Check EMAIL_URL.")
            self._allow_another_code(email)  # or the next try would be refused as a repeat
            raise Unsent from error

    def send_notification_mail(self, *args: Any, **kwargs: Any) -> None:
        with suppress(Unsent):  # the change that it tells of has been made
            super().send_notification_mail(*args, **kwargs)

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: object, **kwargs: object
    ) -> None:
        if message_template not in UNSHOWN_MESSAGES:
            super().add_message(request, level, message_template, *args, **kwargs)


@transaction.atomic
def _move(user: User, email: str) -> None:
    if email != user.email:
        earlier, user.email = user.email, email
        user.save(update_fields=["email"])
        Invitation.objects.readdress(earlier, email)


class MfaAdapter(DefaultMFAAdapter):
    """allauth stores two-factor secrets in clear unless told how to encrypt them."""

    def encrypt(self, text: str) -> str:
        return cipher(settings.SECRET_KEY).encrypt(text.encode()).decode()

    def decrypt(self, encrypted_text: str) -> str:
        return cipher(settings.SECRET_KEY).decrypt(encrypted_text).decode()


def cipher(secret_key: str) -> Fernet:
    derived = salted_hmac("two-factor secrets", "", secret_key, algorithm="sha256")
    return Fernet(base64.urlsafe_b64encode(derived.digest()))
