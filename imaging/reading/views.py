from uuid import UUID

from django.contrib import messages
from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST, require_safe

from accounts import access
from accounts.access import log_access, user_of
from accounts.models import Action
from imaging.models import Study
from imaging.reading.kind import ExamKind
from imaging.reading.signing import ReadingForm
from predictions.files import file_store
from predictions.models import Record, State
from predictions.records.access import changing_record, own_record, record_for
from predictions.records.kinds import kind_of
from predictions.records.reviews import tell_of_review
from predictions.records.views import page_context


@require_safe
def images(request: HttpRequest, record_id: UUID) -> FileResponse:
    record = record_for(request, record_id, Action.OPENED_IMAGES)
    study = get_object_or_404(Study.objects.exclude(viewer=""), record=record, record__state=State.DONE)
    return FileResponse(file_store.read(study.viewer), content_type="application/json")


@require_POST
def confirm(request: HttpRequest, record_id: UUID) -> HttpResponse:
    record = own_record(request, record_id)
    if isinstance(kind := kind_of(record), ExamKind):
        kind.confirm(record)
    return redirect(record)


@require_POST
def sign(request: HttpRequest, record_id: UUID, form_type: type[ReadingForm]) -> HttpResponse:
    record = signable_record(request, record_id, form_type)
    with changing_record(record):
        form = form_type(record, request.POST)
        if form.is_valid():
            form.save(user_of(request))
    if form.errors:
        log_access(user_of(request), record.patient_id, Action.OPENED_RESULT, record.pk)
        return render(
            request, "predictions/record.html", page_context(request, record) | {"reading_form": form}
        )
    tell_of_review(record.patient)
    messages.success(request, form.when_signed)
    return redirect(record)


@require_POST
def preview(request: HttpRequest, record_id: UUID, form_type: type[ReadingForm]) -> HttpResponse:
    """The numbers that work would give if it were signed."""
    record = signable_record(request, record_id, form_type)
    log_sitting(request, record)
    return render(request, form_type.preview_template, form_type(record, request.POST).preview())


def log_sitting(request: HttpRequest, record: Record) -> None:
    """The viewer asks again at every change, so the patient's log gets one line for them all."""
    access.log_sitting(user_of(request), record.patient_id, Action.OPENED_IMAGES, record.pk)


def signable_record(request: HttpRequest, record_id: UUID, form_type: type[ReadingForm]) -> Record:
    """A measured scan of a patient who shares with the user. Nobody signs their own."""
    record = record_for(request, record_id, None)
    kind = kind_of(record)
    takes_form = isinstance(kind, ExamKind) and kind.reading_form is form_type
    if record.patient_id == request.user.pk or not takes_form or record.state != State.DONE:
        raise Http404
    return record
