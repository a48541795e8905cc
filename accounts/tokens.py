import hashlib
import secrets

from django.utils import timezone

from accounts.middleware import lacks_two_factor
from accounts.models import Token, User


def issue(user: User, name: str) -> str:
    """Returns the secret, which can never be shown again."""
    secret = f"cw_{secrets.token_urlsafe(32)}"
    user.tokens.create(name=name, digest=_digest(secret))
    return secret


def user_with(secret: str) -> User | None:
    token = Token.objects.select_related("user").filter(digest=_digest(secret)).first()
    if not token:
        return None
    user = token.user
    if not user.is_active or lacks_two_factor(user):
        return None
    if token.last_used_on != (today := timezone.localdate()):
        Token.objects.filter(pk=token.pk).update(last_used_on=today)
    return user


def _digest(secret: str) -> str:
    """The secret is 256 random bits, so a fast hash is enough."""
    return hashlib.sha256(secret.encode()).hexdigest()
