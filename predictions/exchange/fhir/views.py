from uuid import UUID

from django import forms
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_safe
from django_htmx.http import HttpResponseClientRefresh

from accounts.access import log_access, patient_for, user_of
from accounts.limits import reached_hourly_limit
from accounts.models import Action
from predictions.check.views import imported_form
from predictions.exchange.fhir.export import bundle
from predictions.exchange.fhir.importing import MAX_BUNDLE_BYTES
from predictions.exchange.fhir.job import found_in, start_import
from predictions.models import State

IMPORTS_AN_HOUR = 100


class BundleForm(forms.Form):
    file = forms.FileField(label=_("FHIR file (JSON)"), error_messages={"required": _("Choose a file.")})


@require_safe
def export(request: HttpRequest, patient_id: UUID | None = None) -> JsonResponse:
    patient = patient_for(request, patient_id)
    log_access(user_of(request), patient.pk, Action.EXPORTED_HISTORY)
    disposition = {"Content-Disposition": 'attachment; filename="history-fhir.json"'}
    return JsonResponse(bundle(patient), content_type="application/fhir+json", headers=disposition)


@require_http_methods(["GET", "POST"])
def choose_file(request: HttpRequest, patient_id: UUID | None = None) -> HttpResponse:
    patient, sender = patient_for(request, patient_id), user_of(request)
    form = BundleForm(request.POST, request.FILES) if request.method == "POST" else BundleForm()
    if form.is_valid() and reached_hourly_limit(sender.fhir_imports, IMPORTS_AN_HOUR):
        form.add_error(None, _("That is too many files in one hour. Try again later."))
    if form.is_valid():
        return redirect("imported_fhir", start_import(patient, sender, form.cleaned_data["file"]).pk)
    return render(request, "predictions/import.html", {"form": form, "megabytes": MAX_BUNDLE_BYTES // 10**6})


@require_safe
def filled_form(request: HttpRequest, import_id: UUID) -> HttpResponse:
    """The file's progress, and then the form that it has filled in."""
    sender = user_of(request)
    job = get_object_or_404(sender.fhir_imports, pk=import_id)
    patient = patient_for(request, None if job.patient_id == sender.pk else job.patient_id)
    if job.state != State.DONE:
        return render(request, "predictions/importing.html", {"job": job, "is_own": patient == sender})
    if "HX-Request" in request.headers:
        return HttpResponseClientRefresh()
    return imported_form(request, patient, found_in(job))
