from http import HTTPStatus
from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from accounts.access import patient_for, user_of
from predictions.history import TooManyEntries, add_once
from predictions.workup.form import WorkupForm
from predictions.workup.kind import Workup


@require_http_methods(["GET", "POST"])
def new_workup(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    patient, status = patient_for(request, patient_id), HTTPStatus.OK
    form = WorkupForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        inputs, token = form.inputs(), form.cleaned_data["token"]
        try:
            saved = add_once(
                patient, user_of(request), Workup.name, token=token, content=[inputs], inputs=inputs
            )
            return redirect("record", saved)
        except TooManyEntries:
            form.add_error(
                None, _("That is too many entries in one hour. The values are still here: try again later.")
            )
            status = HTTPStatus.TOO_MANY_REQUESTS
    return render(request, "predictions/workup/form.html", {"form": form, "patient": patient}, status=status)
