from datetime import timedelta
from uuid import UUID

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.access import log_access, user_of
from accounts.models import AccessEntry, Action
from predictions.documents import saving
from predictions.documents.form import DescriptionForm, LabResultsForm
from predictions.documents.kind import DOCUMENT
from predictions.files import file_store
from predictions.models import Document, DocumentPage, Record
from predictions.records.access import record_for

ONE_READING = timedelta(minutes=5)


@require_safe
def page(request: HttpRequest, record_id: UUID, number: int) -> FileResponse:
    """The pages that load as someone scrolls are one opening in the log, and not fifty."""
    user, record = user_of(request), record_for(request, record_id, None)
    picture = get_object_or_404(DocumentPage, document=record.pk, number=number)
    recent = AccessEntry.objects.filter(patient=record.patient_id, at__gt=timezone.now() - ONE_READING)
    if not recent.filter(actor=user, record_id=record.pk, action=Action.OPENED_RESULT).exists():
        log_access(user, record.patient_id, Action.OPENED_RESULT, record.pk)
    return FileResponse(
        file_store.read(picture.file), content_type="image/jpeg", filename=f"page-{number}.jpeg"
    )


@require_safe
def download(request: HttpRequest, record_id: UUID) -> FileResponse:
    """As bytes of no type, so that no browser opens it under the site's address."""
    document = get_object_or_404(Document, record=record_for(request, record_id, Action.EXPORTED))
    return FileResponse(
        file_store.read(document.file),
        content_type="application/octet-stream",
        as_attachment=True,
        filename=file_store.plain_name(document.file),
    )


@require_http_methods(["GET", "POST"])
def describe(request: HttpRequest, record_id: UUID) -> HttpResponse:
    record = _to_change(request, record_id)
    inputs = DOCUMENT.inputs_of(record)
    sent = request.POST if request.method == "POST" else None
    form = DescriptionForm(sent, initial={"title": inputs.title, "day": inputs.day})
    if not form.is_valid():
        return render(request, "predictions/documents/describe.html", {"form": form, "record": record})
    saving.describe(record, **form.cleaned_data)
    return redirect(record)


@require_POST
def save_results(request: HttpRequest, record_id: UUID) -> HttpResponse:
    record = _to_change(request, record_id)
    form = LabResultsForm(request.POST, document=DOCUMENT.inputs_of(record), units={})
    if not form.is_valid():
        context = DOCUMENT.context(request, record) | {"record": record, "form": form, "results_form": form}
        return render(request, "predictions/documents/results.html", context)
    saving.save_results(record, results := form.results())
    log_access(user_of(request), record.patient_id, Action.ADDED, record.pk)
    saved = _("The results have been saved.") if results else _("This document now has no saved results.")
    messages.success(request, saved)
    return redirect(record)


def _to_change(request: HttpRequest, record_id: UUID) -> Record:
    """Its patient may, and so may the clinician who added it."""
    record = record_for(request, record_id, None)
    if record.kind != DOCUMENT.name or request.user.pk not in (record.patient_id, record.entered_by_id):
        raise Http404
    log_access(user_of(request), record.patient_id, Action.OPENED_RESULT, record.pk)
    return record
