from uuid import UUID

from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST, require_safe

from accounts.models import Action
from imaging.models import Study
from imaging.reading.kind import ExamKind
from predictions.files import file_store
from predictions.models import State
from predictions.records.access import own_record, record_for
from predictions.records.kinds import kind_of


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
