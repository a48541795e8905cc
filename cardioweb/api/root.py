import json
from contextlib import suppress
from functools import cached_property
from http import HTTPStatus
from typing import Any

from django.contrib.auth.decorators import login_not_required
from django.core.exceptions import SuspiciousOperation, TooManyFilesSent
from django.http import HttpRequest, HttpResponse
from django.http.multipartparser import MultiPartParserError
from django.urls import URLPattern, path
from django.utils import timezone
from django.views.decorators.csrf import csrf_exempt
from ninja import NinjaAPI
from ninja.errors import AuthenticationError, ValidationError
from ninja.openapi.schema import OpenAPISchema
from ninja.security import HttpBearer

from accounts import tokens
from accounts.models import User
from accounts.time_zones import zone_named
from cardioweb.api import diary, plan
from cardioweb.api.endpoints import Rejected, router
from ml.inputs.people import People
from ml.plan.file_task import DANGEROUS_PRESSURE
from ml.plan.rules.vital_signs import has_severe_blood_pressure
from predictions.check.codes import PRESSURES
from predictions.records.adding import TooManyEntries


class PersonalToken(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := tokens.user_with(token):
            request.user = user  # so that the pages' own access rules and log apply
            timezone.activate(zone_named(user.time_zone))  # until `use_own_time_zone` puts it back
            # A misspelt `patient` would otherwise put a patient's data into the clinician's own history.
            if unknown := set(request.GET) - {"patient", "page", "page_size"}:
                raise Rejected.because_of(dict.fromkeys(unknown, "There is no such parameter."))
        return user


class Api(NinjaAPI):
    def get_openapi_schema(self, **where: Any) -> OpenAPISchema:
        return self._schema

    @cached_property
    def _schema(self) -> OpenAPISchema:
        """It takes 40 ms to write, and never changes."""
        return super().get_openapi_schema()


api = Api(
    title="CardioWeb API",
    version="1",
    description="Make a token under Account, and send it as `Authorization: Bearer TOKEN`.",
    auth=PersonalToken(),
    urls_namespace="api",
)
api.add_router("", router)
api.add_router("", plan.router)
api.add_router("", diary.router)


@api.exception_handler(Rejected)
def rejected(request: HttpRequest, error: Any) -> HttpResponse:
    return api.create_response(
        request, {"detail": f"{_urgent(request)}{error}", "fields": error.fields}, status=error.status
    )


@api.exception_handler(TooManyEntries)
def full(request: HttpRequest, error: Any) -> HttpResponse:
    return rejected(request, Rejected(str(error), HTTPStatus.TOO_MANY_REQUESTS))


@api.exception_handler(ValidationError)
def invalid(request: HttpRequest, error: Any) -> HttpResponse:
    return rejected(
        request, Rejected.because_of({str(each["loc"][-1]): each["msg"] for each in error.errors})
    )


@api.exception_handler(SuspiciousOperation)
@api.exception_handler(MultiPartParserError)
def unreadable(request: HttpRequest, error: Any) -> HttpResponse:
    why = (
        "Send over 100 files as one zip."
        if isinstance(error, TooManyFilesSent)
        else "The request cannot be read."
    )
    return rejected(request, Rejected(why, HTTPStatus.BAD_REQUEST))


@api.exception_handler(AuthenticationError)
def unauthenticated(request: HttpRequest, error: Any) -> HttpResponse:
    response = api.create_response(request, {"detail": "Send a valid token."}, status=HTTPStatus.UNAUTHORIZED)
    response["WWW-Authenticate"] = "Bearer"
    return response


def _urgent(request: HttpRequest) -> str:
    """What the form would say at once, whatever else is wrong with the answers."""
    if request.content_type == "application/json":
        with suppress(ValueError, TypeError, AttributeError, OverflowError, RecursionError):
            sent = json.loads(request.body)
            if sent.get("emergency") is True:
                return "Call emergency services now. No score can tell that it is safe. "
            if has_severe_blood_pressure(People.from_answers({name: sent.get(name) for name in PRESSURES}))[
                0
            ]:
                return f"{DANGEROUS_PRESSURE} "
    return ""


@csrf_exempt
def no_such_route(request: HttpRequest, rest: str) -> HttpResponse:
    return api.create_response(
        request, {"detail": "There is no such address. See /api/docs."}, status=HTTPStatus.NOT_FOUND
    )


def api_urls() -> tuple[list[Any], str]:
    """A token takes the place of the session that other routes need."""
    patterns, _app, namespace = api.urls
    patterns.append(path("<path:rest>", no_such_route, name="no_such_route"))
    for pattern in patterns:
        assert isinstance(pattern, URLPattern)
        login_not_required(pattern.callback)
    return patterns, namespace
