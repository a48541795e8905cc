from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.access import log_access, user_of
from accounts.models import Action
from predictions.opinions.kind import panel
from predictions.records.access import record_for


@require_safe
def second_opinions(request: HttpRequest, record_id: UUID) -> HttpResponse:
    """Polled when the check's result reaches the page before its second opinions do."""
    record = record_for(request, record_id, None)
    shown = panel(request, record)
    if shown is None:
        raise Http404
    if not shown.job.is_pending:
        log_access(user_of(request), record.patient_id, Action.OPENED_RESULT, record.pk)
    return render(request, "predictions/opinions/panel.html", {"record": record, "panel": shown})
