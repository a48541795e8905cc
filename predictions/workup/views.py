from http import HTTPStatus
from uuid import UUID

from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from accounts.access import patient_for, user_of
from accounts.models import User
from predictions.check.answers import EnteredQuantity
from predictions.check.prefill import Initial, as_entered
from predictions.check.views import open_latest_check
from predictions.models import Record
from predictions.records.adding import TooManyEntries, add_once, new_record
from predictions.records.amending import record_to_correct
from predictions.workup.form import WorkupForm
from predictions.workup.kind import WORKUP


@require_http_methods(["GET", "POST"])
def new_workup(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    patient = patient_for(request, patient_id)
    is_sent = request.method == "POST"
    form = WorkupForm(request.POST) if is_sent else WorkupForm(initial=_already_known(request, patient))
    return _save_or_show(request, patient, form)


@require_http_methods(["GET", "POST"])
def correct(request: HttpRequest, record_id: UUID) -> HttpResponse:
    record = record_to_correct(request, record_id)
    if record.kind != WORKUP.name or record.entered_by_id != request.user.pk:
        raise Http404
    if request.method == "POST":
        return _save_or_show(request, record.patient, WorkupForm(request.POST), correcting=record)
    if record.corrected_by_id:
        return redirect("correct_workup", record.corrected_by_id)
    form = WorkupForm(initial=as_entered(WORKUP.inputs_of(record)))
    return _save_or_show(request, record.patient, form, correcting=record)


def _save_or_show(
    request: HttpRequest, patient: User, form: WorkupForm, correcting: Record | None = None
) -> HttpResponse:
    status = HTTPStatus.OK
    if form.is_valid():
        record = new_record(
            patient, WORKUP, form.inputs(), occurred_at=correcting.occurred_at if correcting else None
        )
        try:
            saved = add_once(
                record,
                user_of(request),
                token=form.cleaned_data["token"],
                content=[record.inputs],
                correcting=correcting,
            )
            return redirect("record", saved)
        except TooManyEntries:
            form.add_error(
                None, _("That is too many entries in one hour. The values are still here: try again later.")
            )
            status = HTTPStatus.TOO_MANY_REQUESTS
    context = {"form": form, "patient": patient, "correcting": correcting}
    return render(request, "predictions/workup/form.html", context, status=status)


def _already_known(request: HttpRequest, patient: User) -> Initial:
    if not (check := open_latest_check(request, patient)):
        return {}
    return {"age": EnteredQuantity(str(check.inputs.age_on(timezone.localdate()))), "sex": check.inputs.sex}
