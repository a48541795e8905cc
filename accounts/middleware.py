import time
from collections.abc import Callable
from functools import wraps
from pathlib import PurePosixPath
from typing import Any

from allauth.mfa.utils import is_mfa_enabled
from django.conf import settings
from django.contrib import messages
from django.contrib.auth.middleware import LoginRequiredMiddleware
from django.http import HttpRequest, HttpResponse, HttpResponseNotAllowed
from django.shortcuts import redirect
from django.urls import is_valid_path, reverse
from django.utils import timezone, translation
from django.utils.cache import add_never_cache_headers, patch_cache_control
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _
from django_htmx.http import HttpResponseClientRefresh

from accounts import languages
from accounts.models import User
from accounts.submissions.unsent import ask_to_sign_in
from accounts.time_zones import zone_named

Handler = Callable[[HttpRequest], HttpResponse]

SESSION_RENEWAL_SECONDS = 30


def never_cache(get_response: Handler) -> Handler:
    """Static files are answered before this runs; nothing else may be reused by a browser or proxy."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        if getattr(response, "is_kept_for_back", False):
            patch_cache_control(response, private=True, no_cache=True)
            del response["Vary"]  # or any new cookie would lose it
        else:
            add_never_cache_headers(response)
        return response

    return middleware


def kept_for_back(view: Handler) -> Handler:
    """Back cannot return to the answer to a form unless the browser may keep it. It keeps what was sent anyway."""

    @wraps(view)
    def marked(request: HttpRequest) -> HttpResponse:
        response = view(request)
        vars(response)["is_kept_for_back"] = not request.user.is_authenticated
        return response

    return marked


class RenewSession(MiddlewareMixin):
    """Saving a session moves its expiry on. A page that only polls does not count as activity.

    Nor does a repeated form, which reaches no view and would save a stale session over the first one's.
    """

    def process_view(self, request: HttpRequest, *arguments: Any) -> None:
        if request.user.is_authenticated and not _is_poll(request):
            now = int(time.time())
            if now - request.session.get("renewed_at", 0) >= SESSION_RENEWAL_SECONDS:
                request.session["renewed_at"] = now


def _is_poll(request: HttpRequest) -> bool:
    return request.method == "GET" and "HX-Request" in request.headers


class LoginRequired(LoginRequiredMiddleware):
    def handle_no_permission(self, request: HttpRequest, view_func: Any) -> Any:
        if _is_poll(request):  # or the login page would be swapped into the result
            return HttpResponseClientRefresh()
        if request.method == "POST":
            return ask_to_sign_in(request)
        return super().handle_no_permission(request, view_func)


def leave_post_only_addresses(get_response: Handler) -> Handler:
    """A form with errors leaves its own address in the browser, and a sign-in or a bookmark leads back to it."""

    def middleware(request: HttpRequest) -> HttpResponse:
        response = get_response(request)
        wants_a_page = request.method == "GET" and "text/html" in request.headers.get("Accept", "")
        if wants_a_page and isinstance(response, HttpResponseNotAllowed):
            return redirect(_page_above(request.path))
        return response

    return middleware


def _page_above(path: str) -> str:
    return next(filter(is_valid_path, (f"{parent}/" for parent in PurePosixPath(path).parents)), "home")


def lacks_two_factor(user: User) -> bool:
    return settings.DEPLOYED and (user.is_staff or user.is_clinician) and not is_mfa_enabled(user)


class RequireTwoFactor(MiddlewareMixin):
    """On a deployed site, clinicians and admins reach only their account pages until it is set up."""

    def process_view(self, request: HttpRequest, view: Any, *arguments: Any) -> HttpResponse | None:
        user = request.user
        if view.__module__.startswith("allauth.") or not (user.is_authenticated and lacks_two_factor(user)):
            return None
        messages.warning(request, _("Clinicians and admins must set up two-factor login first."))
        return redirect(reverse("mfa_activate_totp"))


def use_browser_language(get_response: Handler) -> Handler:
    """It needs no database, so that the page about an outage has a language too."""

    def middleware(request: HttpRequest) -> HttpResponse:
        asked = languages.ENGLISH if _is_for_a_program(request) else languages.asked_for(request)
        with translation.override(asked or languages.site_language()):
            return get_response(request)

    return middleware


def use_own_language(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        user = request.user
        if user.is_authenticated and user.language in languages.offered() and not _is_for_a_program(request):
            translation.activate(user.language)  # until `use_browser_language` ends
        return get_response(request)

    return middleware


def _is_for_a_program(request: HttpRequest) -> bool:
    return request.path.startswith("/api/")


def use_own_time_zone(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        with timezone.override(zone_named(request.user.time_zone if request.user.is_authenticated else "")):
            return get_response(request)

    return middleware
