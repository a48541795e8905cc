from uuid import UUID

from django.http import FileResponse, Http404, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.http import content_disposition_header
from django.utils.text import slugify
from django.views.decorators.http import require_http_methods, require_safe

from accounts.models import Action
from imaging.models import DicomExport, Study
from imaging.reading.kind import ExamKind
from predictions.files import file_store
from predictions.jobs import lifecycle
from predictions.models import Queue, State
from predictions.models.job import ENDED
from predictions.records.access import record_for
from predictions.records.kinds import kind_of


@require_http_methods(["GET", "POST"])
def page(request: HttpRequest, record_id: UUID) -> HttpResponse:
    record = record_for(request, record_id, None)
    if record.state != State.DONE or not Study.objects.filter(record=record).exclude(viewer="").exists():
        raise Http404
    if request.method == "GET":
        export = get_object_or_404(DicomExport, record=record)
        is_outdated = export.state == State.DONE and export.version != record.version
        kind = kind_of(record)
        has_report = isinstance(kind, ExamKind) and kind.has_pdf  # the same kinds have one in DICOM
        context = {"export": export, "is_outdated": is_outdated, "has_report": has_report}
        return render(request, "imaging/export.html", context)
    export, is_new = DicomExport.objects.get_or_create(record=record, defaults={"queue": Queue.SCANS})
    if is_new:
        lifecycle.enqueue(export)
    else:
        lifecycle.restart(export, *ENDED)  # afresh, so that it is as this release writes it
    return redirect("dicom_export", record.pk)


@require_safe
def download(request: HttpRequest, record_id: UUID) -> HttpResponseBase:
    record = record_for(request, record_id, Action.EXPORTED)
    export = get_object_or_404(DicomExport, record=record, state=State.DONE)
    if export.version != record.version:
        return redirect("dicom_export", record.pk)
    return FileResponse(file_store.read(export.file), as_attachment=True, filename="study-dicom.zip")


@require_safe
def pdf(request: HttpRequest, record_id: UUID) -> HttpResponse:
    """Made at each request, so it is always of the latest reading."""
    record = record_for(request, record_id, Action.EXPORTED)
    kind = kind_of(record)
    if not (isinstance(kind, ExamKind) and kind.has_pdf and kind.has_result(record)):
        raise Http404
    disposition = str(content_disposition_header(True, f"{slugify(kind.label, allow_unicode=True)}.pdf"))
    return HttpResponse(
        kind.pdf(record), content_type="application/pdf", headers={"Content-Disposition": disposition}
    )
