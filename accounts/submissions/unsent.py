"""A form whose sign-in has ended is never acted on. It is kept, for its owner to sign in and send again."""

import secrets
from contextlib import suppress
from datetime import timedelta
from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import SESSION_KEY
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, resolve_url
from django.utils import timezone
from django.utils.deprecation import MiddlewareMixin
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _

from accounts.access import user_of
from accounts.submissions import drafts, identity, sealing
from accounts.submissions.models import PageOwner

PAGE_LIFE = timedelta(days=7)  # from the sign-in that drew it


class KeepUnsentForms(MiddlewareMixin):
    """It stands just outside the CSRF middleware, which refuses a page from an earlier sign-in."""

    def process_view(self, request: HttpRequest, view: Any, *arguments: Any) -> HttpResponse | None:
        if not (getattr(view, "login_required", True) and identity.is_from_a_page(request, view)):
            return None
        secret = identity.csrf_secret(request)
        if request.user.is_authenticated and secret == request.COOKIES.get(settings.CSRF_COOKIE_NAME):
            request.META[drafts.DRAFT_FIELD] = request.POST.get(drafts.DRAFT_FIELD)
            return None
        if not (_leaves_the_page(request) and _is_from_this_site(request)):
            return None
        owner = PageOwner.objects.filter(pk=sealing.row_id(secret), expires_at__gt=timezone.now()).first()
        if owner and (draft := drafts.Draft.of(request)):
            return _keep(request, draft, owner.user_id)
        return None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        if response.status_code >= HTTPStatus.BAD_REQUEST:
            return response
        if sent_draft := request.META.get(drafts.DRAFT_FIELD):
            with suppress(ValueError):
                drafts.newest_first(user_of(request).pk).filter(pk=UUID(sent_draft)).delete()
        cookie = response.cookies.get(settings.CSRF_COOKIE_NAME)  # set by a sign-in, and by each form's page
        if cookie and (user_id := request.session.get(SESSION_KEY)):
            _note_owner(request, cookie.value, user_id)
            _offer_draft(request, response, user_id)
        return response


def ask_to_sign_in(request: HttpRequest) -> HttpResponse:
    """For a form that cannot be kept. The sign-in leads to its page, since its address may take only POST."""
    if _leaves_the_page(request):
        why = _("You were signed out, so nothing was sent. Sign in and try again. Choose any file again too.")
        messages.warning(request, why)
    page = request.headers.get("Referer", "")
    return redirect_to_login(page) if _is_ours(request, page) else redirect(settings.LOGIN_URL)


def _keep(request: HttpRequest, draft: drafts.Draft, owner_id: UUID) -> HttpResponse:
    key = request.COOKIES.get(drafts.KEY_COOKIE) or secrets.token_urlsafe(32)
    # A draft that is sent too late once more takes its own place.
    draft_id = sealing.row_id(f"{owner_id} {key} {draft}")
    address = drafts.keep(draft, draft_id, owner_id, key).get_absolute_url()
    if request.user.is_authenticated:
        response: HttpResponse = redirect(address)
    else:
        messages.warning(request, _("You were signed out for your safety. Sign in to send what you entered."))
        response = redirect_to_login(address)
    secure = settings.SESSION_COOKIE_SECURE
    response.set_cookie(
        drafts.KEY_COOKIE, key, drafts.DRAFT_LIFE, secure=secure, httponly=True, samesite="Lax"
    )
    return response


def _note_owner(request: HttpRequest, csrf_secret: str, user_id: UUID) -> None:
    owner_row = sealing.row_id(csrf_secret)
    if request.session.get("page_owner") != owner_row.hex:
        owner = PageOwner(pk=owner_row, user_id=user_id, expires_at=timezone.now() + PAGE_LIFE)
        PageOwner.objects.bulk_create([owner], ignore_conflicts=True)
        request.session["page_owner"] = owner_row.hex


def _offer_draft(request: HttpRequest, response: HttpResponse, user_id: UUID) -> None:
    """A sign-in that has lost its `next`, as after a forgotten password, still leads to the draft."""
    if drafts.KEY_COOKIE not in request.COOKIES:
        return
    if response.get("Location") == resolve_url(settings.LOGIN_REDIRECT_URL):
        readable = (unsent for unsent in drafts.newest_first(user_id) if drafts.read(request, unsent))
        if unsent := next(readable, None):
            response["Location"] = unsent.get_absolute_url()


def _leaves_the_page(request: HttpRequest) -> bool:
    """After a script's request, the page still holds what was typed."""
    return request.headers.get("Sec-Fetch-Mode", "navigate") == "navigate"


def _is_from_this_site(request: HttpRequest) -> bool:
    origin = request.headers.get("Origin")
    return origin is None or ("://" in origin and _is_ours(request, origin))  # a hidden one is "null"


def _is_ours(request: HttpRequest, address: str) -> bool:
    return url_has_allowed_host_and_scheme(address, request.get_host(), require_https=request.is_secure())
