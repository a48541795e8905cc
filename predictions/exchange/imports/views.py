from typing import Any
from uuid import UUID

from django.contrib import messages
from django.db.models import Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from accounts.access import log_access, patient_for, user_of
from accounts.models import Action, lock_accounts
from predictions.exchange.imports import presenter
from predictions.exchange.imports.job import KEPT, confirm
from predictions.exchange.imports.preview import NO_DOUBT
from predictions.exchange.imports.result import SOURCES, Preview
from predictions.models import Import, Record, State
from predictions.records.access import of_visible_patients


@require_http_methods(["GET", "HEAD", "POST"])
def page(request: HttpRequest, import_id: UUID) -> HttpResponse:
    """Any question about its dates, then its preview, then its progress, and then its record."""
    user, job = user_of(request), _import_for(request, import_id)
    order = (request.POST if request.method == "POST" else request.GET).get("order", NO_DOUBT)
    if request.method == "POST":
        if order in job.previews:
            confirm(job, order)
        return redirect(job)
    if "HX-Request" in request.headers and not job.is_pending:
        return HttpResponseClientRefresh()
    if job.state == State.DONE and Record.objects.filter(pk=job.pk).exists():
        return redirect("record", job.pk)
    context: dict[str, Any] = {"job": job, "is_own": job.patient_id == user.pk, "source": SOURCES[job.source]}
    if job.state != State.UNCONFIRMED:
        return render(request, "predictions/imports/progress.html", context)
    log_access(user, job.patient_id, Action.OPENED_RESULT, job.pk)
    preview = Preview.model_validate(job.previews.get(order) or next(iter(job.previews.values())))
    context |= {"preview": preview, "hours": KEPT.total_seconds() // 3600}
    if order not in job.previews and preview.question:
        return render(request, "predictions/imports/question.html", context)
    context |= {
        "order": order if preview.question else NO_DOUBT,
        "series": presenter.series_rows(preview.series),
        "left_out": presenter.by_reason(preview.left_out),
    }
    return render(request, "predictions/imports/preview.html", context)


@require_POST
def discard(request: HttpRequest, import_id: UUID) -> HttpResponse:
    job = _import_for(request, import_id)
    with lock_accounts(job.patient_id):
        job.refresh_from_db(fields=["state"])
        if job.state not in (State.UNCONFIRMED, State.FAILED):
            return redirect(job)
        job.delete()
    messages.success(request, _("Nothing was added, and what we found in the file has been removed."))
    return redirect("history") if job.patient_id == request.user.pk else redirect("patient", job.patient_id)


@require_safe
def from_the_check(request: HttpRequest, patient_id: UUID | None = None) -> HttpResponse:
    patient_for(request, patient_id)
    return redirect("upload_for", patient_id) if patient_id else redirect("upload")


def _import_for(request: HttpRequest, import_id: UUID) -> Import:
    """Until it is in the history, it is only for whoever sent it: they may have picked the wrong patient."""
    user = user_of(request)
    own = Import.objects.filter(of_visible_patients(user), Q(sender=user) | Q(patient=user, state=State.DONE))
    return get_object_or_404(own.defer("histories"), pk=import_id)
