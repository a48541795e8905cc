from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_safe

from accounts.access import user_of
from predictions.medicines import saving
from predictions.medicines.form import MedicineForm
from predictions.medicines.kind import MEDICINE, medicines_of
from predictions.models import Record
from predictions.records.adding import TooManyEntries


def own_medicine(request: HttpRequest, record_id: UUID) -> Record:
    return get_object_or_404(user_of(request).records, pk=record_id, kind=MEDICINE.name)


@require_safe
def medicines(request: HttpRequest) -> HttpResponse:
    context = {"medicines": medicines_of(user_of(request).pk), "is_own": True}
    return render(request, "predictions/medicines/list.html", context)


@require_http_methods(["GET", "POST"])
def add(request: HttpRequest) -> HttpResponse:
    form = MedicineForm(request.POST if request.method == "POST" else None)
    if form.is_valid():
        try:
            _record, is_new = saving.add_medicine(user_of(request), form.medicine)
        except TooManyEntries as error:
            form.add_error(None, str(error))
        else:
            messages.success(
                request, _("It is now on your list.") if is_new else _("It was already on your list.")
            )
            return redirect("medicines")
    return render(request, "predictions/medicines/form.html", {"form": form})


@require_http_methods(["GET", "POST"])
def change(request: HttpRequest, record_id: UUID) -> HttpResponse:
    record = own_medicine(request, record_id)
    form = MedicineForm(
        request.POST if request.method == "POST" else None, initial=dict(MEDICINE.inputs_of(record))
    )
    if not form.is_valid():
        return render(request, "predictions/medicines/form.html", {"form": form, "record": record})
    saving.change_medicine(record, form.medicine)
    messages.success(request, _("Your list has been updated."))
    return redirect("medicines")
