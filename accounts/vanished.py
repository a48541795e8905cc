"""A request can find a row, and then lose it to someone's deletion before it has finished."""

import logging
from http import HTTPStatus
from sqlite3 import SQLITE_CONSTRAINT_FOREIGNKEY

from django.core.exceptions import ObjectDoesNotExist
from django.db import IntegrityError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils.deprecation import MiddlewareMixin
from django.utils.translation import gettext as _

logger = logging.getLogger(__name__)

POSTGRES_FOREIGN_KEY_VIOLATION = "23503"


class AnswerVanished(MiddlewareMixin):
    """Answers as the request would have been answered a moment later."""

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if not isinstance(error, ObjectDoesNotExist | FileNotFoundError) and not _lacks_its_parent(error):
            return None
        logger.warning("A request needed a row or a file that has gone.", exc_info=error)
        if request.path.startswith("/api/"):
            return JsonResponse({"detail": _("That no longer exists.")}, status=HTTPStatus.NOT_FOUND)
        return render(request, "404.html", status=HTTPStatus.NOT_FOUND)


def _lacks_its_parent(error: Exception) -> bool:
    return isinstance(error, IntegrityError) and (
        getattr(error.__cause__, "sqlite_errorcode", None) == SQLITE_CONSTRAINT_FOREIGNKEY
        or getattr(error.__cause__, "sqlstate", None) == POSTGRES_FOREIGN_KEY_VIOLATION
    )
