from http import HTTPStatus
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from accounts.access import patient_for, user_of
from accounts.models import User
from predictions.check.answers import EnteredQuantity
from predictions.check.prefill import Initial
from predictions.check.views import open_latest_check
from predictions.records.adding import TooManyEntries, add_once, new_record
from predictions.workup.form import WorkupForm
from predictions.workup.kind import WORKUP


@require_http_methods(["GET", "POST"])
def new_workup(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    patient, status = patient_for(request, patient_id), HTTPStatus.OK
    is_sent = request.method == "POST"
    form = WorkupForm(request.POST) if is_sent else WorkupForm(initial=_already_known(request, patient))
    if form.is_valid():
        record, token = new_record(patient, WORKUP, form.inputs()), form.cleaned_data["token"]
        try:
            return redirect(
                "record", add_once(record, user_of(request), token=token, content=[record.inputs])
            )
        except TooManyEntries:
            form.add_error(
                None, _("That is too many entries in one hour. The values are still here: try again later.")
            )
            status = HTTPStatus.TOO_MANY_REQUESTS
    return render(request, "predictions/workup/form.html", {"form": form, "patient": patient}, status=status)


def _already_known(request: HttpRequest, patient: User) -> Initial:
    if not (check := open_latest_check(request, patient)):
        return {}
    return {"age": EnteredQuantity(str(check.inputs.age_on(timezone.localdate()))), "sex": check.inputs.sex}
