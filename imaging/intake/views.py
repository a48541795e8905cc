"""The upload page, and the requests that its script makes."""

import json
from collections.abc import Callable
from functools import wraps
from typing import Any
from uuid import UUID

from django.db.models import Q
from django.http import Http404, HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.http import url_has_allowed_host_and_scheme
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRedirect

from accounts.access import log_access, patient_for, user_of
from accounts.models import Action, lock_accounts
from imaging.intake import notices, repeats, reports, uploads
from imaging.intake.erasure import FAILED_UPLOAD_KEPT
from imaging.models import PART_BYTES, Upload
from ml.readers.limits import MAX_FILES, MAX_UPLOAD_BYTES
from predictions.exchange.imports.result import SOURCES
from predictions.models import Import, Record, State
from predictions.plan.urgency import most_urgent_first
from predictions.records import timeline
from predictions.records.access import of_visible_patients

MAX_LIST_BYTES = 20 * MAX_FILES

View = Callable[..., HttpResponse]


def explains_refusals(view: View) -> View:
    @wraps(view)
    def explained(request: HttpRequest, **arguments: Any) -> HttpResponse:
        try:
            return view(request, **arguments)
        except uploads.Declined as declined:
            return JsonResponse({"message": str(declined)}, status=declined.status)

    return explained


@require_http_methods(["GET", "HEAD", "POST"])
@explains_refusals
def page(request: HttpRequest, patient_id: UUID | None = None) -> HttpResponse:
    """POST a JSON list of the files' sizes to start an upload."""
    patient = patient_for(request, patient_id)
    if request.method != "POST":
        context = {
            "on_behalf_of": patient if patient_id else None,
            "limits": uploads.limits(),
            "raw_days": FAILED_UPLOAD_KEPT.days,
            "checks": {
                "files": MAX_FILES,
                "bytes": MAX_UPLOAD_BYTES,
                "too_many": uploads.too_many_files(),
                "too_large": uploads.too_large(),
            },
        }
        return render(request, "imaging/upload.html", context)
    upload = uploads.start(patient, user_of(request), _file_sizes(request))
    answer = {
        "part_bytes": PART_BYTES,
        "parts": [reverse("upload_part", args=[upload.pk, index]) for index in range(upload.part_count)],
        "finish": reverse("upload_finish", args=[upload.pk]),
        "cancel": reverse("upload_cancel", args=[upload.pk]),
    }
    return JsonResponse(answer, status=201)


@require_http_methods(["PUT"])
@explains_refusals
def part(request: HttpRequest, upload_id: UUID, index: int) -> HttpResponse:
    upload = _own(request, upload_id, state=State.RECEIVING)
    if index >= upload.part_count:
        raise Http404
    uploads.receive(upload, index, request.read(PART_BYTES + 1))
    return HttpResponse(status=204)


@require_POST
@explains_refusals
def finish(request: HttpRequest, upload_id: UUID) -> HttpResponse:
    """Asked again because the answer was lost, it gives the same address."""
    upload = _own(request, upload_id)
    uploads.finish(upload)
    return JsonResponse({"page": upload.get_absolute_url()})


@require_POST
def cancel(request: HttpRequest, upload_id: UUID) -> HttpResponse:
    uploads.cancel(_own(request, upload_id, state=State.RECEIVING))
    return HttpResponse(status=204)


@require_safe
def report(request: HttpRequest, upload_id: UUID) -> HttpResponse:
    """Its progress; and then its one result, or all that it gave, most urgent first, and why any gave none."""
    user = user_of(request)
    upload = get_object_or_404(reports.visible_to(user), pk=upload_id)
    context = {"upload": upload, "is_own": upload.patient_id == user.pk, "raw_days": FAILED_UPLOAD_KEPT.days}
    if not upload.is_pending:
        records = reports.records_of(upload)
        imports = reports.waiting_imports(upload) if user.pk == upload.sender_id else []
        given: list[Record | Import] = [*records[:2], *imports]
        only = given[0] if len(given) == 1 and not (upload.exam_refusals or upload.repeats) else None
        if "HX-Request" in request.headers:
            return HttpResponseClientRedirect((only or upload).get_absolute_url())
        if only:
            return redirect(only)
        log_access(user, upload.patient_id, Action.OPENED_RESULT, upload.pk)
        listed = most_urgent_first(list(timeline.folded(records)))
        context["rows"] = timeline.rows(listed, for_clinician=not context["is_own"])
        repeated = repeats.repeated_by(upload)
        context["repeated"] = timeline.rows(timeline.folded(repeated), for_clinician=not context["is_own"])
        context["added_to_repeat"] = repeats.added_to_any(upload)
        context["repeated_count"] = repeated.count()
        context["imports"] = [(each, SOURCES[each.source]) for each in imports]
    return render(request, "imaging/upload_report.html", context)


@require_POST
def dismiss(request: HttpRequest, upload_id: UUID) -> HttpResponse:
    """With any raw files that it still holds. Its records stay."""
    user = user_of(request)
    upload = get_object_or_404(reports.visible_to(user), Q(patient=user) | Q(sender=user), pk=upload_id)
    with lock_accounts(upload.patient_id):
        upload.delete()
    return redirect("history") if upload.patient_id == user.pk else redirect("patient", upload.patient_id)


@require_POST
def dismiss_notice(request: HttpRequest) -> HttpResponse:
    """Only the uploads that its banner counted, so a later one is not lost unseen."""
    counted = set(request.POST.get("uploads", "").split())
    for upload in reports.without_result(user_of(request)):
        if str(upload.pk) in counted and notices.outcome_of(upload).dismissal:
            with lock_accounts(upload.patient_id):
                upload.delete()
    back = request.POST.get("next", "")
    return redirect(back if back.startswith("/") and url_has_allowed_host_and_scheme(back, None) else "home")


def _own(request: HttpRequest, upload_id: UUID, **conditions: str) -> Upload:
    """One that the user sent, for as long as its patient shares with them."""
    user = user_of(request)
    sent = user.sent_uploads.filter(of_visible_patients(user)).defer("file_sizes")
    return get_object_or_404(sent, pk=upload_id, **conditions)


def _file_sizes(request: HttpRequest) -> list[int]:
    unreadable = uploads.Declined(
        _("The list of files could not be read. Reload the page and try again."), 400
    )
    body = request.read(MAX_LIST_BYTES + 1)
    if len(body) > MAX_LIST_BYTES:
        raise uploads.Declined(uploads.too_many_files(), 413)
    try:
        sizes = json.loads(body)
    except (ValueError, RecursionError) as error:
        raise unreadable from error
    if not isinstance(sizes, list) or not all(type(size) is int and size >= 0 for size in sizes):
        raise unreadable
    return sizes
