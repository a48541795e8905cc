"""Refuses a large request from its headers, before any of it is spooled to disk.

The web server first sends Django such a request without its body, and takes the body only on a 100 Continue.
"""

from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from ninja.errors import AuthenticationError

from accounts import tokens
from accounts.submissions.unsent import ask_to_sign_in
from cardioweb.api.root import api
from cardioweb.request_log import route_of
from cardioweb.storage import space
from ml.readers.limits import MAX_UPLOAD_BYTES
from ml.spreadsheets.sheets import MAX_BYTES

# What the web server puts into `request.META` when it has no body to give.
BODY_AWAITED = "cardioweb.body_awaited"
SPOOL_ERROR = "cardioweb.spool_error"

IN_MEMORY_BYTES = 2**18
COPIES_ON_DISK = 3  # the body, the files that Django takes out of it, and the stored files
USUAL_LIMIT = 10**7
MULTIPART_OVERHEAD = 10**6
LARGER = {
    "spreadsheets": MAX_BYTES,
    "api:add_scan": MAX_UPLOAD_BYTES,
}


class BodyLimits(MiddlewareMixin):
    """No middleware before its `process_view` may read the body, which may not have come yet."""

    def process_view(self, request: HttpRequest, view: Any, *arguments: Any) -> HttpResponse | None:
        if error := request.META.get(SPOOL_ERROR):
            raise error
        size = int(request.headers.get("Content-Length") or 0)
        if size <= IN_MEMORY_BYTES:
            return None
        if refusal := _refusal(request, size):
            return refusal
        if BODY_AWAITED not in request.META:
            return None
        space.require(COPIES_ON_DISK * size)
        return HttpResponse(status=HTTPStatus.CONTINUE)


def _refusal(request: HttpRequest, size: int) -> HttpResponse | None:
    name = route_of(request)
    is_api, limit = name.startswith("api:"), LARGER.get(name, USUAL_LIMIT)
    if not is_api and not request.user.is_authenticated:
        return ask_to_sign_in(request)
    if size > limit + MULTIPART_OVERHEAD:
        megabytes, status = limit // 10**6, HTTPStatus.REQUEST_ENTITY_TOO_LARGE
        if is_api:
            return JsonResponse({"detail": f"The request is over {megabytes} MB."}, status=status)
        return render(request, "413.html", {"megabytes": megabytes}, status=status)
    if is_api and not _has_valid_token(request):
        return api.on_exception(request, AuthenticationError())
    return None


def _has_valid_token(request: HttpRequest) -> bool:
    return tokens.user_with(request.headers.get("Authorization", "").partition(" ")[2]) is not None
