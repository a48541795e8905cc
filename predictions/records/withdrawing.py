"""A clinician takes back what they entered, whatever its kind."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods

from accounts.access import log_access, user_of
from accounts.emails import notify
from accounts.models import Action, User
from predictions.models import Change, Record
from predictions.records import amending
from predictions.records.access import changing_record
from predictions.records.timeline import title_of


@require_http_methods(["GET", "POST"])
def confirm(request: HttpRequest, record_id: UUID) -> HttpResponse:
    clinician = user_of(request)
    record = get_object_or_404(amending.entered_by(clinician), pk=record_id)
    if request.method == "GET":
        log_access(clinician, record.patient_id, Action.OPENED_RESULT, record.pk)
        context = {"subject": record, "record": record, "titles": [title_of(record)]}
        return render(request, "predictions/withdraw.html", context)
    withdraw(record, clinician)
    return announce(request, record.patient)


def withdraw(record: Record, clinician: User) -> None:
    """Their own earlier versions go with it. If it had replaced someone else's, that one counts again."""
    with changing_record(record):
        others = record.corrects.exclude(entered_by=clinician)
        if restored := others.order_by("-created_at").first():
            others.exclude(pk=restored.pk).update(corrected_by=restored)
            Record.objects.filter(pk=restored.pk).update(corrected_by=None)
        Record.objects.filter(pk=record.pk).delete()
        revised = amending.follow_up(record, clinician, Change.WITHDRAWN)
        # Their old versions repeat what may be another person's values. A clinician's review must not be lost.
        Record.objects.filter(corrected_by__corrects__in=revised, reviews=None).delete()


def announce(request: HttpRequest, patient: User) -> HttpResponse:
    """Once, however many entries went."""
    notify(patient.email, gettext_lazy("Something in your history has been withdrawn"), page="history")
    messages.success(request, _("It has been withdrawn. The patient can see that you withdrew it, and when."))
    return redirect("patient", patient.pk)
