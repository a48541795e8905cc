import logging
import time

from django.http import HttpRequest, HttpResponse

from accounts.middleware import Handler

logger = logging.getLogger(__name__)


def log_requests(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        started = time.perf_counter()
        response = get_response(request)
        facts = {
            "method": request.method,
            "route": route_of(request),
            "status": response.status_code,
            "ms": round(1000 * (time.perf_counter() - started)),
        }
        logger.info("request", extra={"facts": facts})
        return response

    return middleware


def route_of(request: HttpRequest) -> str:
    """Its name and not its address, which can hold a searched name or a password-reset key."""
    return request.resolver_match.view_name if request.resolver_match else ""
