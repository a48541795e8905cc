from dataclasses import dataclass
from datetime import timedelta
from functools import wraps

from django.conf import settings
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import translation
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.http import require_http_methods

from accounts.languages import offered
from accounts.middleware import Handler
from accounts.wording import local_figures

COOKIE_LIFE = timedelta(days=365)


@dataclass(frozen=True)
class Option:
    code: str
    name: str
    sample: str  # which tells the two kinds of Spanish apart


@login_not_required
@require_http_methods(["GET", "POST"])
def choose(request: HttpRequest) -> HttpResponse:
    back = request.POST.get("next") or request.headers.get("Referer", "")
    if not url_has_allowed_host_and_scheme(back, request.get_host(), request.is_secure()) or "/" not in back:
        back = "/"
    language = request.POST.get("language", "")
    if language not in offered():
        return render(request, "accounts/language.html", {"options": map(_option, offered()), "back": back})
    if request.user.is_authenticated:
        request.user.language = language
        request.user.save(update_fields=["language"])
    return _remembered(language, redirect(back))


def with_language_button(view: Handler) -> Handler:
    """For a page that is the answer to a form. Leaving it to choose a language would lose what was sent."""

    @wraps(view)
    def in_chosen_language(request: HttpRequest) -> HttpResponse:
        if (language := request.POST.get("language", "")) not in offered():
            return view(request)
        with translation.override(language):
            return _remembered(language, view(request))

    return in_chosen_language


def _remembered(language: str, response: HttpResponse) -> HttpResponse:
    response.set_cookie(  # for a visitor, and for the pages after a sign-out
        settings.LANGUAGE_COOKIE_NAME,
        language,
        COOKIE_LIFE,
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response


def _option(code: str) -> Option:
    with translation.override(code):
        name = translation.get_language_info(code)["name_local"]
        return Option(code, name, local_figures("7.5%"))
