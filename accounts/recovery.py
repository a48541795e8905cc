"""Whatever recovers an account also shuts out anyone else who had got into it."""

import secrets
from typing import Any

from allauth.mfa.signals import authenticator_removed
from django.contrib.auth import update_session_auth_hash
from django.db import transaction
from django.db.models.signals import post_save
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils.translation import gettext as _

from accounts.models import User


@transaction.atomic
def revoke_access(user: User) -> None:
    """Ends every session, half-finished sign-in, pending change of address and API token."""
    user.session_salt = secrets.token_hex(16)
    User.objects.filter(pk=user.pk).update(session_salt=user.session_salt)
    user.tokens.all().delete()


@receiver(authenticator_removed)
def revoke_other_access(request: HttpRequest, user: User, **kwargs: Any) -> None:
    """Spares the session that makes this request."""
    revoke_access(user)
    update_session_auth_hash(request, user)


@receiver(post_save, sender=User)
def revoke_access_if_inactive(instance: User, **kwargs: Any) -> None:
    """Django only ignores an inactive account's sessions, so reactivating it would revive them."""
    if not instance.is_active:
        revoke_access(instance)


class RevokeAccessOnNewPassword:
    """Django tells the password validators of every new password, whichever page or command set it."""

    def validate(self, password: str, user: User | None = None) -> None:
        """Refuses none."""

    def password_changed(self, password: str, user: User) -> None:
        revoke_access(user)

    def get_help_text(self) -> str:
        return _("Changing your password signs out your other devices and revokes your API tokens.")
