from http import HTTPStatus
from typing import Any
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from accounts.access import log_access, patient_for, user_of
from accounts.models import Action, User
from predictions.check import dating
from predictions.check.fields import Typed
from predictions.check.profile import latest_form
from predictions.records.adding import TooManyEntries, add_once, new_record
from predictions.records.untyped import Untyped
from predictions.workup.form import WorkupForm
from predictions.workup.kind import Workup


@require_http_methods(["GET", "POST"])
def new_workup(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    patient, status = patient_for(request, patient_id), HTTPStatus.OK
    is_sent = request.method == "POST"
    form = WorkupForm(request.POST) if is_sent else WorkupForm(initial=_already_known(request, patient))
    if form.is_valid():
        inputs, token = form.inputs(), form.cleaned_data["token"]
        try:
            saved = add_once(
                new_record(patient, Workup(), Untyped(**inputs)),
                user_of(request),
                token=token,
                content=[inputs],
            )
            return redirect("record", saved)
        except TooManyEntries:
            form.add_error(
                None, _("That is too many entries in one hour. The values are still here: try again later.")
            )
            status = HTTPStatus.TOO_MANY_REQUESTS
    return render(request, "predictions/workup/form.html", {"form": form, "patient": patient}, status=status)


def _already_known(request: HttpRequest, patient: User) -> dict[str, Any]:
    if not (check := latest_form(patient)):
        return {}
    log_access(user_of(request), patient.pk, Action.OPENED_FORM, check.pk)
    age = dating.age_on(timezone.localdate(), check.inputs)
    return {"age": Typed(str(age)), "sex": check.inputs["answers"]["sex"]}
