"""Django's database sessions, with the look-up that each request makes prepared."""

from datetime import datetime

from django.contrib.sessions.backends import db
from django.contrib.sessions.models import Session
from django.db.models import QuerySet
from django.utils import timezone

from accounts import prepared


class SessionStore(db.SessionStore):
    def _get_session_from_db(self) -> Session | None:
        if not (session := _unexpired(self.session_key or "", timezone.now())):
            self._session_key = None
        return session


@prepared.first_of
def _unexpired(key: str, now: datetime) -> QuerySet[Session]:
    return Session.objects.filter(session_key=key, expire_date__gt=now).only("session_data")
