"""Refuses an oversized request from its header, before Django spools any of it to disk."""

from http import HTTPStatus
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin

from accounts.submissions.unsent import ask_to_sign_in
from ml.readers.limits import MAX_UPLOAD_BYTES
from ml.spreadsheets.sheets import MAX_BYTES
from predictions.exchange.fhir.importing import MAX_BUNDLE_BYTES

USUAL_LIMIT = 10**7
MULTIPART_OVERHEAD = 10**6
LARGER = {
    "spreadsheets": MAX_BYTES,
    "import_fhir": MAX_BUNDLE_BYTES,
    "import_fhir_for": MAX_BUNDLE_BYTES,
    "api:add_scan": MAX_UPLOAD_BYTES,
}


class BodyLimits(MiddlewareMixin):
    def process_view(self, request: HttpRequest, view: Any, *arguments: Any) -> HttpResponse | None:
        name = request.resolver_match.view_name if request.resolver_match else ""
        size, limit = int(request.headers.get("Content-Length") or 0), LARGER.get(name, USUAL_LIMIT)
        if size <= USUAL_LIMIT:
            return None
        is_api = name.startswith("api:")  # which checks its token before it reads the body
        if not is_api and not request.user.is_authenticated:
            return ask_to_sign_in(request)
        if size <= limit + MULTIPART_OVERHEAD:
            return None
        megabytes, status = limit // 10**6, HTTPStatus.REQUEST_ENTITY_TOO_LARGE
        if is_api:
            return JsonResponse({"detail": f"The request is over {megabytes} MB."}, status=status)
        return render(request, "413.html", {"megabytes": megabytes}, status=status)
