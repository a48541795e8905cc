"""How a form's request ended, in enough detail to end its repeat in the same way."""

import time
from dataclasses import dataclass
from http.cookies import SimpleCookie
from typing import Self

from django.conf import settings
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect

PAGE_SHOWN_SECONDS = 60


def mark_as_done(page: HttpResponse, later: str) -> HttpResponse:
    """For a view that acts and then shows a page, which would otherwise pass for a form with errors.

    A prompt repeat gets the same page, and any other is sent to the address `later`.
    """
    page["Content-Location"] = later
    return page


@dataclass(frozen=True)
class Reply:
    location: str
    cookies: list[str]  # they carry its messages, and any new session
    browser_states: list[list[str]]  # before and after the browser got those cookies
    page: str
    headers: dict[str, str]
    at: float

    @classmethod
    def of(cls, request: HttpRequest, response: HttpResponse) -> Self | None:
        """None if the form failed: a view that has acted redirects, and reports no error."""
        is_redirect = isinstance(response, HttpResponseRedirect)
        location = response.get("Location" if is_redirect else "Content-Location")
        if not location or any(each.level >= messages.ERROR for each in messages.get_messages(request)):
            return None
        changed = {name: cookie.value for name, cookie in response.cookies.items()}
        return cls(
            location=location,
            cookies=[cookie.OutputString() for cookie in response.cookies.values()],
            browser_states=[_browser_state(request.COOKIES), _browser_state(request.COOKIES | changed)],
            page="" if is_redirect else response.text,
            headers=dict(response.headers),
            at=time.time(),
        )

    def is_for(self, request: HttpRequest) -> bool:
        """Another browser, or this one after a sign-out, has no right to its cookies or its page."""
        return _browser_state(request.COOKIES) in self.browser_states

    def replay(self) -> HttpResponse:
        if self.page and time.time() - self.at < PAGE_SHOWN_SECONDS:
            return HttpResponse(self.page, headers=self.headers)
        return HttpResponseRedirect(self.location)

    def set_cookies(self, response: HttpResponse) -> None:
        for cookie in self.cookies:
            response.cookies.update(SimpleCookie(cookie))


def _browser_state(cookies: dict[str, str]) -> list[str]:
    return [cookies.get(name, "") for name in (settings.SESSION_COOKIE_NAME, settings.CSRF_COOKIE_NAME)]
