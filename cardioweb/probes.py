"""What a load balancer, an orchestrator and Prometheus ask.

They call a machine by its bare address and over plain HTTP, so they are answered before any other middleware.
"""

from collections.abc import Callable
from http import HTTPStatus

from django.conf import settings
from django.db import Error
from django.http import HttpRequest, HttpResponse, HttpResponseNotFound, JsonResponse
from django.utils.crypto import constant_time_compare

from accounts.middleware import Handler
from cardioweb import services
from predictions.models import Heartbeat, Queue


def live(request: HttpRequest) -> HttpResponse:
    return _answer({}, is_well=True)


def ready(request: HttpRequest) -> HttpResponse:
    answering = {service.name: not service.fault() for service in services.in_use()}
    return _answer(answering, is_well=all(answering.values()))


def healthy(request: HttpRequest) -> HttpResponse:
    try:
        alive = Heartbeat.live_queues()
    except Error:
        return _answer({"database": False}, is_well=False)
    workers = {queue: queue in alive for queue in Queue.values}
    return _answer({"database": True, "workers": workers}, is_well=all(workers.values()))


def metrics(request: HttpRequest) -> HttpResponse:
    token = settings.METRICS_TOKEN
    if not (token and constant_time_compare(request.headers.get("Authorization", ""), f"Bearer {token}")):
        return HttpResponseNotFound()
    from cardioweb.metrics import CONTENT_TYPE, exposition  # most sites are never scraped

    return HttpResponse(exposition(), content_type=CONTENT_TYPE)


PROBES: dict[str, Callable[[HttpRequest], HttpResponse]] = {
    "/livez": live,
    "/readyz": ready,
    "/healthz": healthy,
    "/metrics": metrics,
}


def answer_probes(get_response: Handler) -> Handler:
    def middleware(request: HttpRequest) -> HttpResponse:
        if probe := PROBES.get(request.path):
            response = probe(request)
            response["Cache-Control"] = "no-store"
            return response
        return get_response(request)

    return middleware


def _answer(state: dict[str, object] | dict[str, bool], *, is_well: bool) -> HttpResponse:
    return JsonResponse(state, status=HTTPStatus.OK if is_well else HTTPStatus.SERVICE_UNAVAILABLE)
