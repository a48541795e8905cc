from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.access import log_access, patient_for, user_of
from accounts.models import Action
from accounts.submissions.resending import new_row_id
from ml.plan.home_monitoring import protocol_for
from predictions.check.prefill import likely_units
from predictions.diary import presenter, saving, week
from predictions.diary.form import ReadingForm
from predictions.diary.overview import Overview, latest_weight_unit
from predictions.diary.result import measured
from predictions.models import Reading
from predictions.plan.stored import plan_of
from predictions.records.adding import TooManyEntries


def own_reading(request: HttpRequest, reading_id: UUID) -> Reading:
    return get_object_or_404(user_of(request).readings, pk=reading_id)


@require_safe
def diary(request: HttpRequest, patient_id: UUID | None = None) -> HttpResponse:
    patient = patient_for(request, patient_id)
    log_access(user_of(request), patient.pk, Action.OPENED_HISTORY)
    overview = Overview(patient, request.GET.get("span", ""))
    page = Paginator(overview.readings, presenter.PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"diary": overview, "page": page, "rows": presenter.rows(page), "is_own": patient_id is None}
    return render(request, "predictions/diary/diary.html", context)


@require_http_methods(["GET", "POST"])
def add(request: HttpRequest) -> HttpResponse:
    if request.method == "POST":
        return _save(request, ReadingForm(request.POST))
    likely = likely_units(request).get("weight_kg")
    unit = latest_weight_unit(user_of(request)) or getattr(likely, "unit", "")
    return render(request, "predictions/diary/form.html", {"form": ReadingForm(None, weight_unit=unit)})


@require_http_methods(["GET", "POST"])
def correct(request: HttpRequest, reading_id: UUID) -> HttpResponse:
    reading = own_reading(request, reading_id)
    if request.method == "POST":
        return _save(request, ReadingForm(request.POST, correcting=reading))
    return render(request, "predictions/diary/form.html", {"form": ReadingForm(None, correcting=reading)})


@require_safe
def detail(request: HttpRequest, reading_id: UUID) -> HttpResponse:
    reading = own_reading(request, reading_id)
    overview = Overview(user_of(request))
    notices = presenter.notices(overview.plan, measured(reading), reading.day)
    context = {"row": presenter.row(reading), "notices": notices, "diary": overview, "is_own": True}
    return render(request, "predictions/diary/reading.html", context)


@require_http_methods(["GET", "POST"])
def delete(request: HttpRequest, reading_id: UUID) -> HttpResponse:
    reading = own_reading(request, reading_id)
    if request.method == "GET":
        return render(request, "predictions/diary/delete.html", {"row": presenter.row(reading)})
    saving.delete_reading(reading)
    messages.success(request, _("The reading has been deleted."))
    return redirect("diary")


@require_http_methods(["GET", "POST"])
def guided_week(request: HttpRequest) -> HttpResponse:
    patient = user_of(request)
    if request.method == "POST":
        week.start_week(patient)
        return redirect("guided_week")
    plan = plan_of(patient.pk)
    context = {
        "week": week.latest_week(patient, plan),
        "protocol": protocol_for(plan),
        "notices": presenter.open_notices(plan),
    }
    return render(request, "predictions/diary/week.html", context)


@require_POST
def end_week(request: HttpRequest) -> HttpResponse:
    if week.under_way(user_of(request), timezone.localdate()).delete()[0]:
        messages.success(request, _("The guided week has been called off. Its readings stay in your diary."))
    return redirect("diary")


def _save(request: HttpRequest, form: ReadingForm) -> HttpResponse:
    patient = user_of(request)
    if form.is_valid():
        try:
            if form.correcting:
                saved = saving.correct_reading(form.correcting, form.reading)
            else:
                saved = saving.add_reading(patient, form.reading, new_row_id(request))
        except TooManyEntries as error:
            form.add_error(None, str(error))
        else:
            messages.success(request, _("The reading has been saved."))
            return redirect(saved)
    taken_on = form.cleaned_data.get("day") or timezone.localdate()
    notices = presenter.notices(plan_of(patient.pk), form.measured, taken_on)
    return render(request, "predictions/diary/form.html", {"form": form, "notices": notices})
