"""Each person's own language. Workers, commands and the API have none, and run in English."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from functools import lru_cache, wraps
from typing import Any, ParamSpec, TypeVar

from babel import UnknownLocaleError
from babel.numbers import get_decimal_symbol
from django.conf import settings
from django.contrib.auth.signals import user_logged_in
from django.dispatch import receiver
from django.http import HttpRequest
from django.utils import translation

from accounts.models import User

ENGLISH, SPANISH, SPANISH_WITH_POINT = "en", "es", "es-419"
SHIPPED = (ENGLISH, SPANISH, SPANISH_WITH_POINT)
MOST_PREFERENCES = 20

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")


def site_language() -> str:
    return _shipped(settings.SITE_LANGUAGE.lower()) or settings.SITE_LANGUAGE.lower()


def offered() -> list[str]:
    """A site may have a translation of its own."""
    return list(dict.fromkeys((*SHIPPED, site_language())))


def asked_for(request: HttpRequest) -> str:
    """By the switch, or else by the browser. Empty if they name none that the site has."""
    if (chosen := request.COOKIES.get(settings.LANGUAGE_COOKIE_NAME, "")) in offered():
        return chosen
    own = site_language()
    for tag in _preferences(request.META.get("HTTP_ACCEPT_LANGUAGE", "")):
        if shipped := _shipped(tag):
            return shipped
        if tag.partition("-")[0] == own.partition("-")[0]:
            return own
    return ""


def _preferences(header: str) -> list[str]:
    weights = {}
    for entry in header.lower().replace(" ", "").split(",")[:MOST_PREFERENCES]:
        tag, _, weight = entry.partition(";q=")
        try:
            weights[tag] = float(weight or 1)
        except ValueError:
            continue
    return sorted((tag for tag in weights if weights[tag] > 0), key=lambda tag: -weights[tag])


def _shipped(tag: str) -> str:
    language, _, region = tag.partition("-")
    if language == SPANISH:
        return SPANISH_WITH_POINT if region and _writes_a_point(region[:3]) else SPANISH
    return ENGLISH if language == ENGLISH else ""


@lru_cache(64)
def _writes_a_point(region: str) -> bool:
    try:
        return region.isalnum() and get_decimal_symbol(f"{SPANISH}_{region.upper()}") == "."
    except (UnknownLocaleError, ValueError):
        return False


def in_language_of(user: User | None) -> AbstractContextManager[None]:
    """For what they will read outside their own requests, such as an email."""
    return translation.override(user.language if user and user.language in offered() else site_language())


def for_programs(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """What it writes is read by programs, so it is the same whoever asks."""

    @wraps(function)
    def in_english(*arguments: Arguments.args, **options: Arguments.kwargs) -> Result:
        with translation.override(ENGLISH):
            return function(*arguments, **options)

    return in_english


def translation_notice() -> str:
    """For wherever our own translation is read. Empty in any other language."""
    if translation.get_language() not in (SPANISH, SPANISH_WITH_POINT):
        return ""
    return translation.gettext(
        "This Spanish translation was made by an AI model, and no clinician has reviewed it. If something is unclear, ask your doctor."
    )


@receiver(user_logged_in)
def keep_first_language(request: HttpRequest, user: User, **details: Any) -> None:
    """An account that has none yet, such as one that an admin made, takes its browser's."""
    if not user.language and (language := asked_for(request)):
        user.language = language
        user.save(update_fields=["language"])
