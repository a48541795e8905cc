"""Two-factor secrets are all that is stored under the site's secret key."""

from collections.abc import Iterator
from contextlib import suppress

from allauth.mfa.models import Authenticator
from cryptography.fernet import InvalidToken
from django.conf import settings

from accounts.adapters import cipher


def locked_out() -> int:
    """How many people have a secret that this site's key does not open."""
    ours, people = cipher(settings.SECRET_KEY), set()
    for authenticator, name in _secrets():
        try:
            ours.decrypt(authenticator.data[name])
        except InvalidToken:
            people.add(authenticator.user_id)
    return len(people)


def take_over(old_key: str) -> None:
    """Encrypt them under this site's key, which its running processes already hold."""
    if old_key == settings.SECRET_KEY:
        return
    theirs, ours = cipher(old_key), cipher(settings.SECRET_KEY)
    for authenticator, name in _secrets():
        with suppress(InvalidToken):  # left for the key that does open it
            authenticator.data[name] = ours.encrypt(theirs.decrypt(authenticator.data[name])).decode()
            authenticator.save(update_fields=["data"])


def _secrets() -> Iterator[tuple[Authenticator, str]]:
    for authenticator in Authenticator.objects.order_by("pk").iterator():
        for name in authenticator.data.keys() & {"secret", "seed"}:  # an app's, and the recovery codes'
            yield authenticator, name
