from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.views.decorators.http import require_http_methods, require_safe

from accounts.access import log_access, patient_for, user_of
from accounts.models import Action
from ml.refusal import Refusal
from predictions.check import starting_point
from predictions.check.form import HealthForm
from predictions.check.profile import latest_form
from predictions.check.views import form_page
from predictions.exchange.fhir import importing
from predictions.exchange.fhir.export import bundle
from predictions.models import Record


class BundleForm(forms.Form):
    file = forms.FileField(label=_("FHIR file (JSON)"), error_messages={"required": _("Choose a file.")})

    def clean_file(self) -> importing.Found:
        try:
            return importing.read_bundle(self.cleaned_data["file"])
        except Refusal as refusal:
            raise forms.ValidationError(str(refusal)) from refusal


@require_safe
def export(request: HttpRequest, patient_id: UUID | None = None) -> JsonResponse:
    patient = patient_for(request, patient_id)
    log_access(user_of(request), patient.pk, Action.EXPORTED_HISTORY)
    disposition = {"Content-Disposition": 'attachment; filename="history-fhir.json"'}
    return JsonResponse(bundle(patient), content_type="application/fhir+json", headers=disposition)


@require_http_methods(["GET", "POST"])
def fill_form(request: HttpRequest, patient_id: UUID | None = None) -> HttpResponse:
    patient = patient_for(request, patient_id)
    upload = BundleForm(request.POST, request.FILES) if request.method == "POST" else BundleForm()
    if not upload.is_valid():
        return render(
            request,
            "predictions/import.html",
            {"form": upload, "megabytes": importing.MAX_BUNDLE_BYTES // 10**6},
        )
    found, last = upload.cleaned_data["file"], None
    if check := latest_form(patient):
        log_access(user_of(request), patient.pk, Action.OPENED_FORM, check.pk)
        last = check.inputs | {"day": timezone.localdate(check.occurred_at).isoformat()}
    for note in importing.cautions(found, last):
        messages.warning(request, note)
    draft = Record(patient=patient, inputs=importing.merged(found, last))
    initial = starting_point.likely_units(request) | starting_point.as_entered(draft)
    return form_page(request, patient, HealthForm(initial=initial, earlier=draft))
