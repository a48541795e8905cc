"""For a page that sums up several records, some of which a worker has yet to finish."""

from http import HTTPStatus

from django.http import HttpRequest, HttpResponse
from django_htmx.http import HttpResponseClientRedirect


def reload_unless_still(request: HttpRequest, waiting: int, address: str) -> HttpResponse:
    """Answers the poll in templates/predictions/plan/waiting.html. A reload moves the focus, so it is rare."""
    if request.GET.get("waiting") == str(waiting):
        return HttpResponse(status=HTTPStatus.NO_CONTENT)
    return HttpResponseClientRedirect(address)
