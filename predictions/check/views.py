from http import HTTPStatus
from typing import Any
from uuid import UUID

from allauth.core import ratelimit
from django.contrib.auth.decorators import login_not_required
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext_lazy
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.access import log_access, patient_for, user_of
from accounts.models import Action, User
from predictions.check import pages, prefill, standing_answers, typed_pressure
from predictions.check.form import HealthForm
from predictions.check.kind import CHECK
from predictions.check.presenter import CheckPresenter
from predictions.check.profile import latest_check
from predictions.check.questions_presenter import Option, country_name
from predictions.check.result import Draft
from predictions.check.saving import save_check
from predictions.models import Record
from predictions.records.access import record_for
from predictions.records.adding import StaleCorrection, TooManyEntries
from predictions.records.amending import record_to_correct

TOO_MANY_CHECKS = gettext_lazy(
    "That is too many checks in one hour. Your answers are still here: try again later."
)
DETAIL_TITLES = {
    "numbers": gettext_lazy("The numbers behind it"),
    "changes": gettext_lazy("What changed since your last check"),
    "scores": gettext_lazy("Details for your clinician"),
}


@require_http_methods(["GET", "POST"])
def new_check(request: HttpRequest, patient_id: UUID | None = None) -> HttpResponse:
    patient = patient_for(request, patient_id)
    if request.method == "POST":
        return _submit(request, patient, HealthForm(request.POST, earlier=_started_from(request, patient)))
    draft, last = _draft_for(request, patient)
    form = HealthForm(initial=prefill.likely_units(request) | prefill.as_entered(draft), earlier=draft)
    if patient_id or "all" in request.GET:
        return form_page(request, patient, form)
    return form_page(request, patient, form, pages.UPDATE if last else pages.START)


@require_http_methods(["GET", "POST"])
def correct(request: HttpRequest, record_id: UUID) -> HttpResponse:
    record = _a_check(record_to_correct(request, record_id))
    if request.method == "POST":
        return _submit(request, record.patient, HealthForm(request.POST, earlier=record))
    if record.corrected_by_id:
        return redirect("correct", record.corrected_by_id)
    initial = prefill.likely_units(request) | prefill.as_entered(CHECK.inputs_of(record))
    return form_page(request, record.patient, HealthForm(initial=initial, earlier=record))


@login_not_required
@csrf_exempt
@require_POST
def pressure_advice(request: HttpRequest) -> HttpResponse:
    """It reads no record and stores nothing, so it answers even after a sign-in has expired.

    It is a POST to keep the readings out of addresses, which proxies log. Over its limit it gives
    the limits for an emergency instead, as the page does by itself whenever it gets no answer.
    """
    if not ratelimit.consume(request, action="pressure_advice"):
        return render(
            request, "predictions/check/unjudged_pressure.html", status=HTTPStatus.TOO_MANY_REQUESTS
        )
    advice = typed_pressure.advice_on(request.POST, timezone.localdate())
    return render(request, "predictions/check/typed_pressure.html", {"advice": advice})


@require_safe
def detail(request: HttpRequest, record_id: UUID, part: str) -> HttpResponse:
    """What a result's page folds away. That page fetches it when it is opened, or else links to it."""
    if part not in DETAIL_TITLES:
        raise Http404
    record = _a_check(record_for(request, record_id, Action.OPENED_RESULT))
    check = CHECK.present(record)
    context = {
        "record": record,
        "result": check,
        "title": DETAIL_TITLES[part],
        "part": f"predictions/check/detail/{part}.html",
        "changes": CHECK.changes_since_last(check) if part == "changes" else None,
    }
    return render(request, "predictions/check/detail/page.html", context)


@require_safe
def report(request: HttpRequest, record_id: UUID) -> HttpResponse:
    from predictions.check.pdf_report import pdf  # Typst is large, and few requests need it

    record = _a_check(record_for(request, record_id, Action.EXPORTED))
    if record.is_pending:
        return redirect(record)
    disposition = 'attachment; filename="heart-check.pdf"'
    return HttpResponse(
        pdf(CHECK.present(record)),
        content_type="application/pdf",
        headers={"Content-Disposition": disposition},
    )


def open_latest_check(request: HttpRequest, patient: User) -> CheckPresenter | None:
    """For a form to start from. That shows its answers, so it is logged."""
    if not (record := latest_check(patient)):
        return None
    log_access(user_of(request), patient.pk, Action.OPENED_FORM, record.pk)
    return CHECK.present(record)


def _a_check(record: Record) -> Record:
    if record.kind != CHECK.name:
        raise Http404
    return record


def _started_from(request: HttpRequest, patient: User) -> Draft | None:
    sealed = request.POST.get("draft")
    return prefill.unseal(sealed, patient) if sealed else None


def _draft_for(request: HttpRequest, patient: User) -> tuple[Draft, Record | None]:
    last = latest_check(patient)
    draft = standing_answers.draft_for(patient.pk, CHECK.inputs_of(last) if last else None)
    if draft.answers:
        log_access(user_of(request), patient.pk, Action.OPENED_FORM, last.pk if last else None)
    return draft, last


def _submit(request: HttpRequest, patient: User, form: HealthForm) -> HttpResponse:
    form.fields["emergency"].required = patient == user_of(request)  # a clinician may skip it
    page = pages.named(request.POST.get("page"))
    if form.stops_for_emergency() or not form.is_valid():
        return form_page(request, patient, form, page)
    try:
        return redirect("record", save_check(form, patient, user_of(request), timezone.now()))
    except StaleCorrection as stale:
        form.add_error(None, str(stale))
        return form_page(request, patient, form, page)
    except TooManyEntries:
        form.add_error(None, TOO_MANY_CHECKS)
        return form_page(request, patient, form, page, status=HTTPStatus.TOO_MANY_REQUESTS)


def page_to_confirm(
    request: HttpRequest, answers: prefill.Initial, source: HealthForm, action: str = ""
) -> HttpResponse:
    """The user's own new check, with these answers from another form laid over what is known of them."""
    patient = user_of(request)
    draft, _last = _draft_for(request, patient)
    form = HealthForm(
        initial=prefill.likely_units(request) | prefill.as_entered(draft) | answers, earlier=draft
    )
    form.severe_blood_pressure, form.needs_hospital_now = (
        source.severe_blood_pressure,
        source.needs_hospital_now,
    )
    return form_page(request, patient, form, action=action)


def form_page(
    request: HttpRequest,
    patient: User | None,
    form: HealthForm,
    page: pages.Page = pages.WHOLE,
    *,
    action: str = "",
    status: int = HTTPStatus.OK,
    **context: Any,
) -> HttpResponse:
    """A visitor's has no patient."""
    # The short start shows the other questions only if they hold something, which must not be sent unseen.
    held = form.data if form.is_bound else prefill.as_posted(form.initial)
    is_short = page is pages.START and not prefill.posted_answers(held, pages.AFTER_THE_START)
    for_someone_else = patient not in (None, request.user)
    country = "" if held.get("country") or for_someone_else else prefill.likely_country(request)
    context |= {
        "form": form,
        "patient": patient,
        "for_someone_else": for_someone_else,
        "page": page,
        "action": action,
        "sections": form.sections(page.open_sections),
        "folded_sections": [] if is_short else form.sections(page.folded_sections),
        "likely_country": country and Option(country, country_name(country)),
        "emergency": form.data.get("emergency") == "yes",
        "sealed_draft": prefill.seal(form.draft, patient) if form.draft and patient else "",
    }
    return render(request, "predictions/check/form.html", context, status=status)
