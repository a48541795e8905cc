"""The clinician's pages."""

from io import BytesIO
from uuid import UUID

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from accounts.access import clinician_of, log_access, user_of
from accounts.languages import for_programs
from accounts.models import Action, Share, lock_accounts
from accounts.time_zones import show_dates_as_for
from ml.inputs.catalogue import CHOICES
from ml.plan.history import DAYS_A_YEAR
from ml.plan.types import Plan
from predictions.desk import spreadsheet, work_list
from predictions.desk.reviewing import PatientReviewForm
from predictions.medicines.kind import medicines_of
from predictions.plan.stored import sharing_plan
from predictions.records import timeline
from predictions.records.reviews import tell_of_review

TIMELINE_ROWS = 10


@require_safe
def patients(request: HttpRequest) -> HttpResponse:
    clinician, filters = clinician_of(request), _filters(request)
    page, rows = work_list.page_of(clinician, filters.cleaned_data, request.GET.get("page"))
    return render(request, "predictions/patients.html", {"filters": filters, "page": page, "rows": rows})


@require_safe
@for_programs
def download_patients(request: HttpRequest) -> FileResponse:
    clinician = clinician_of(request)
    rows = work_list.rows(work_list.matching(clinician, _filters(request).cleaned_data))
    content = BytesIO(spreadsheet.download(list(rows), clinician))
    return FileResponse(content, as_attachment=True, filename=f"patients-{timezone.localdate()}.csv")


@require_http_methods(["GET", "HEAD", "POST"])
def patient(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    clinician = clinician_of(request)
    share = get_object_or_404(
        Share.objects.with_clinician(clinician).select_related("patient"), patient=patient_id
    )
    show_dates_as_for(share.patient)
    if request.method != "POST":
        return _patient_page(request, PatientReviewForm(share))
    with lock_accounts(patient_id):
        form = PatientReviewForm(share, request.POST)
        has_news = form.is_valid() and form.save(clinician)
    if form.errors:
        return _patient_page(request, form)
    if has_news:
        tell_of_review(share.patient)
    saved = {"name": share.patient}
    if following := work_list.next_patient(clinician, after=share.patient):
        messages.success(request, _("Your review of %(name)s is saved. This is the next patient.") % saved)
        return redirect("patient", following)
    messages.success(request, _("Your review of %(name)s is saved. Nobody else awaits review.") % saved)
    return redirect("patients")


def _filters(request: HttpRequest) -> work_list.Filters:
    filters = work_list.Filters(request.GET)
    filters.is_valid()  # a filter that makes no sense is left out, and marked on the page
    return filters


def _patient_page(request: HttpRequest, form: PatientReviewForm) -> HttpResponse:
    shown = form.patient
    log_access(user_of(request), shown.pk, Action.OPENED_HISTORY)
    page = timeline.page_of(shown, request.GET.get("page"), TIMELINE_ROWS)
    context = {
        "medicines": medicines_of(shown.pk),
        "patient": shown,
        "form": form,
        "age_and_sex": _age_and_sex(form.plan),
        "page": page,
        "rows": timeline.rows(sharing_plan(page, form.plan), for_clinician=True),
    }
    return render(request, "predictions/patient.html", context)


def _age_and_sex(plan: Plan) -> str:
    age, sex = plan.facts.get("age"), plan.facts.get("sex")
    if not (age and sex and isinstance(age.value, float)):
        return ""
    years = age.value + (plan.made_on - age.at.date()).days // DAYS_A_YEAR
    return f"{_(CHOICES['sex'].options[str(sex.value)])}, {years:.0f}"
