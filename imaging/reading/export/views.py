from uuid import UUID

from django.http import FileResponse, Http404, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_http_methods, require_safe

from accounts.models import Action
from imaging.models import DicomExport, Study
from predictions.files import file_store
from predictions.jobs import lifecycle
from predictions.models import Queue, State
from predictions.models.job import ENDED
from predictions.records.access import record_for


@require_http_methods(["GET", "POST"])
def page(request: HttpRequest, record_id: UUID) -> HttpResponse:
    record = record_for(request, record_id, None)
    if record.state != State.DONE or not Study.objects.filter(record=record).exclude(viewer="").exists():
        raise Http404
    if request.method == "GET":
        export = get_object_or_404(DicomExport, record=record)
        return render(request, "imaging/export.html", {"export": export})
    export, is_new = DicomExport.objects.get_or_create(record=record, defaults={"queue": Queue.SCANS})
    if is_new:
        lifecycle.enqueue(export)
    else:
        lifecycle.restart(export, *ENDED)  # afresh, so that it is as this release writes it
    return redirect("dicom_export", record.pk)


@require_safe
def download(request: HttpRequest, record_id: UUID) -> FileResponse:
    export = get_object_or_404(
        DicomExport, record=record_for(request, record_id, Action.EXPORTED), state=State.DONE
    )
    return FileResponse(file_store.read(export.file), as_attachment=True, filename="study-dicom.zip")
