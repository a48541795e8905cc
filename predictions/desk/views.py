"""The clinician's pages."""

from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from accounts.access import clinician_of, log_access, patient_for, user_of
from accounts.models import Action
from predictions.desk import work_list
from predictions.plan import trends
from predictions.plan.stored import plan_of
from predictions.records import timeline

TIMELINE_ROWS = 10


@require_safe
def patients(request: HttpRequest) -> HttpResponse:
    clinician = clinician_of(request)
    filters = work_list.Filters(request.GET)
    filters.is_valid()  # a filter that makes no sense is left out, and marked on the page
    page, rows = work_list.page_of(clinician, filters.cleaned_data, request.GET.get("page"))
    return render(request, "predictions/patients.html", {"filters": filters, "page": page, "rows": rows})


@require_safe
def patient(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    shown = patient_for(request, patient_id)
    log_access(user_of(request), shown.pk, Action.OPENED_HISTORY)
    plan = plan_of(shown.pk)
    page = timeline.page_of(shown, request.GET.get("page"), TIMELINE_ROWS)
    context = {
        "patient": shown,
        "plan": plan,
        "charts": trends.charts(shown.pk, plan),
        "page": page,
        "rows": timeline.rows(page),
    }
    return render(request, "predictions/patient.html", context)
