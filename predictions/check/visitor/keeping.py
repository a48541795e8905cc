"""Takes a visitor's answers through registration, without the site holding them.

They wait in a cookie, encrypted under a key that only the registration's own `next` address has.
Someone else who registers in the same browser starts from another address, and so gets nothing.
"""

import secrets
import time
import uuid
from dataclasses import dataclass
from datetime import timedelta
from typing import Any

from cryptography.fernet import InvalidToken
from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import Resolver404, resolve, reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.models import User
from accounts.submissions import sealing
from accounts.time_zones import zone_named
from predictions.check.form import HealthForm
from predictions.check.saving import save_check

COOKIE = "kept_answers"
LIFE = timedelta(hours=1)
CLAIM = "claim_to_kept_answers"  # in the session, from registering until the first sign-in


@dataclass(frozen=True)
class Kept:
    posted: dict[str, str]  # with the form's token, so that saving them twice adds one check
    until: float


def send_to(page: str, posted: dict[str, str]) -> HttpResponse:
    key = secrets.token_urlsafe(16)
    kept = Kept(posted | {"token": str(uuid.uuid4())}, time.time() + LIFE.total_seconds())
    response = redirect(reverse(page, query={"next": reverse("kept_answers", args=[key])}))
    sealed, secure = sealing.seal(kept, key).decode(), settings.SESSION_COOKIE_SECURE
    response.set_cookie(COOKIE, sealed, LIFE, secure=secure, httponly=True, samesite="Lax")
    return response


def kept_form(request: HttpRequest, key: str) -> HealthForm | None:
    try:
        kept = Kept(**sealing.unseal(request.COOKIES.get(COOKIE, "").encode(), key))
    except InvalidToken:
        return None
    form = HealthForm(kept.posted, earlier=None)
    return form if time.time() < kept.until and form.is_valid() else None


def key_in(address: str | None) -> str:
    try:
        match = resolve(address or "")
    except Resolver404:
        return ""
    return str(match.kwargs["key"]) if match.url_name == "kept_answers" else ""


def claim(request: HttpRequest, user: User, **signal: Any) -> None:
    """On registering. Nothing is saved yet: the address may prove to be someone else's."""
    if key := key_in(request.POST.get("next")):
        request.session[CLAIM] = [str(user.pk), key]


def save_first_check(request: HttpRequest, response: HttpResponse, user: User, **signal: Any) -> None:
    """On signing in, which on a deployed site comes after the emailed code."""
    owner, key = request.session.get(CLAIM, ("", ""))
    if owner != str(user.pk):
        return
    del request.session[CLAIM]
    if form := kept_form(request, key):
        with timezone.override(zone_named(user.time_zone)):
            response["Location"] = reverse("record", args=[save_check(form, user, user, timezone.now())])
        response.delete_cookie(COOKIE)
        messages.success(request, _("Your account is ready, and this check is saved in your history."))
