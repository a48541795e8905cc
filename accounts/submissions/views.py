from http import HTTPStatus
from urllib.parse import urlsplit
from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import resolve
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from accounts.access import user_of
from accounts.models import User
from accounts.submissions import drafts


@require_http_methods(["GET", "POST"])
def unsent_form(request: HttpRequest, draft_id: UUID) -> HttpResponse:
    """Offers the draft as a form under the new sign-in, so it passes every check. A POST discards it."""
    unsent = drafts.newest_first(user_of(request).pk).filter(pk=draft_id).first()
    if not unsent or not (draft := drafts.read(request, unsent)):
        return render(request, "forms/unsent_gone.html", status=HTTPStatus.NOT_FOUND)
    if request.method == "POST":
        unsent.delete()
        messages.success(request, _("The form has been discarded."))
        return redirect("home")
    context = {
        "draft": draft,
        "patient": _patient_named_in(request, draft.address),
        "hidden_fields": [*draft.answers, (drafts.DRAFT_FIELD, draft_id)],
        "values": [value for _name, value in draft.answers if value],
    }
    return render(request, "forms/unsent.html", context)


def _patient_named_in(request: HttpRequest, address: str) -> User | None:
    """A clinician may have had several patients' forms open."""
    patient_id = resolve(urlsplit(address).path).kwargs.get("patient_id")
    sharing = User.objects.filter(shares__clinician=user_of(request))
    return sharing.filter(pk=patient_id).first() if patient_id else None
