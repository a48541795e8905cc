from django.contrib.sessions import middleware
from django.contrib.sessions.exceptions import SessionInterrupted
from django.http import HttpRequest, HttpResponse

from predictions.jobs.outages import is_outage


class SessionMiddleware(middleware.SessionMiddleware):
    """Django takes any failure to save a session, even a full disk, for a sign-out, and answers 400."""

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        try:
            return super().process_response(request, response)
        except SessionInterrupted as interrupted:
            update_error = interrupted.__context__
            failure = update_error.__context__ if update_error else None
            if not (failure and is_outage(failure)):
                raise
        if request.method in ("GET", "HEAD"):  # the page is right, though the session was not renewed
            return response
        raise failure
