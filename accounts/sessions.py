"""Django's sessions and allauth's sign-in, with their look-up for each request prepared."""

from datetime import datetime
from uuid import UUID

from allauth.account.auth_backends import AuthenticationBackend
from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from accounts import prepared
from accounts.models import User


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        if not (session := _unexpired(self.session_key or "", timezone.now())):
            self._session_key = None
        return session


class Backend(AuthenticationBackend):
    def get_user(self, user_id: UUID) -> User | None:
        return _active(user_id)


@prepared.first_of
def _unexpired(key: str, now: datetime) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=now).only("session_data")


@prepared.first_of
def _active(user_id: UUID) -> QuerySet[User]:
    return User.objects.filter(pk=user_id, is_active=True)
