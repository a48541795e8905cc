"""The answer to a request that could not be served."""

import logging
import sys
from http import HTTPStatus

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.template.loader import render_to_string
from django.utils.translation import gettext as _

from accounts.emails import Unsent
from cardioweb.request_log import route_of
from cardioweb.storage.space import is_disk_full
from predictions.jobs.outages import is_outage

logger = logging.getLogger(__name__)

RETRY_SECONDS = 5


def server_error(request: HttpRequest) -> HttpResponse:
    """It reads nothing from the database, which may be what failed."""
    logger.exception("A request failed.", extra={"facts": {"route": route_of(request)}})
    status, headers = HTTPStatus.SERVICE_UNAVAILABLE, {"Retry-After": str(RETRY_SECONDS)}
    if isinstance(sys.exception(), Unsent):
        why = _(
            "The site cannot send email just now. Please try again later. If you were registering, sign in then to get your code."
        )
    elif is_disk_full(sys.exception()):
        why = _(
            "The site has no room on its disk for this just now. Please try again later, or tell whoever runs the site."
        )
    elif is_outage(sys.exception()):
        why = _("The site cannot reach its storage just now. Please try again in a moment.")
    else:
        status, headers = HTTPStatus.INTERNAL_SERVER_ERROR, {}
        why = _("The fault is ours. Please try again in a moment.")
    if request.path.startswith("/api/") or not request.accepts("text/html"):
        return JsonResponse({"detail": why}, status=status, headers=headers)
    page = render_to_string("500.html", {"why": why, "was_sending": request.method == "POST"})
    return HttpResponse(page, status=status, headers=headers)
