from collections.abc import Callable
from typing import Any
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.access import log_access, user_of
from accounts.models import Action
from predictions.models import Record
from predictions.records.access import changing_record, own_record, record_for
from predictions.records.amending import page_in_place_of_record
from predictions.records.kinds import kind_of
from predictions.records.reviews import ReviewForm, tell_of_review
from predictions.records.timeline import day_of, title_of
from predictions.records.verdicts import verdicts_of

# Each finds the page of something else that a record's id can stand for, such as the upload that will make it.
stand_ins: list[Callable[[HttpRequest, UUID], str | None]] = []


@require_safe
def detail(request: HttpRequest, record_id: UUID) -> HttpResponse:
    try:
        record = record_for(request, record_id, Action.OPENED_RESULT)
    except Http404:
        if page := next(filter(None, (find(request, record_id) for find in stand_ins)), None):
            return redirect(page)
        record = record_for(request, record_id, Action.OPENED_RESULT)  # its upload may have just made it
    return render(request, "predictions/record.html", page_context(request, record))


@require_safe
def status(request: HttpRequest, record_id: UUID) -> HttpResponse:
    """Polled while a job is pending: its progress, and then the finished result in place of the old."""
    record = record_for(request, record_id, None)
    if record.is_pending:
        return render(request, "predictions/record_pending.html", {"record": record})
    log_access(user_of(request), record.patient_id, Action.OPENED_RESULT, record.pk)
    response = render(request, "predictions/record_body.html", page_context(request, record))
    response["HX-Retarget"] = "#record"
    return response


@require_http_methods(["GET", "POST"])
def delete(request: HttpRequest, record_id: UUID) -> HttpResponse:
    record = own_record(request, record_id)
    if request.method == "GET":
        return render(
            request, "predictions/record_delete.html", {"record": record, "title": title_of(record)}
        )
    record.delete()
    messages.success(request, _("The entry has been deleted."))
    return redirect("history")


@require_POST
def review(request: HttpRequest, record_id: UUID) -> HttpResponse:
    try:
        record = record_for(request, record_id, None)
    except Http404:
        if not (page := page_in_place_of_record(request, record_id)):
            raise
        messages.error(request, _("That entry has been withdrawn, so your review was not saved."))
        return redirect(page)
    if record.patient_id == request.user.pk:
        raise Http404
    with changing_record(record):
        form = ReviewForm(record, request.POST)
        if form.is_valid():
            form.save(user_of(request))
    if form.errors:
        log_access(user_of(request), record.patient_id, Action.OPENED_RESULT, record.pk)
        return render(request, "predictions/record.html", page_context(request, record) | {"form": form})
    tell_of_review(record.patient)
    messages.success(request, _("Your review has been saved, and the patient can see it."))
    return redirect(record)


def page_context(request: HttpRequest, record: Record) -> dict[str, Any]:
    is_own = record.patient_id == request.user.pk
    kind, reviews = kind_of(record), list(record.reviews.all())
    return {
        **kind.context(request, record),
        "kind": kind,
        "day": day_of(record),
        "record": record,
        "is_own": is_own,
        "reviews": reviews,
        "verdicts": verdicts_of(record, reviews),
        "form": None if is_own else ReviewForm(record),
    }
