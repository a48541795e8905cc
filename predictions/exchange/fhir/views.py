from uuid import UUID

from django.http import HttpRequest, JsonResponse
from django.views.decorators.http import require_safe

from accounts.access import log_access, patient_for, user_of
from accounts.models import Action
from predictions.exchange.fhir.export import bundle


@require_safe
def export(request: HttpRequest, patient_id: UUID | None = None) -> JsonResponse:
    patient = patient_for(request, patient_id)
    log_access(user_of(request), patient.pk, Action.EXPORTED_HISTORY)
    disposition = {"Content-Disposition": 'attachment; filename="history-fhir.json"'}
    return JsonResponse(bundle(patient), content_type="application/fhir+json", headers=disposition)
