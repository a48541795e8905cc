"""A clinician takes back a whole upload, with every entry that it gave."""

from uuid import UUID

from django.db.models import Q, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_http_methods

from accounts.access import log_access, user_of
from accounts.models import Action, User, lock_accounts
from imaging.intake import reports
from imaging.models import Upload
from predictions.models import Amendment, Change, Import, Record
from predictions.records import amending, withdrawing
from predictions.records.timeline import title_of


@require_http_methods(["GET", "POST"])
def confirm(request: HttpRequest, upload_id: UUID) -> HttpResponse:
    clinician = user_of(request)
    sent = reports.visible_to(clinician).filter(sender=clinician).exclude(patient=clinician)
    upload = get_object_or_404(sent, pk=upload_id)
    if request.method == "GET":
        log_access(clinician, upload.patient_id, Action.OPENED_RESULT, upload.pk)
        context = {"subject": upload, "titles": [title_of(record) for record in _records_of(upload)]}
        return render(request, "predictions/withdraw.html", context)
    withdraw(upload, clinician)
    return withdrawing.announce(request, upload.patient)


def withdraw(upload: Upload, clinician: User) -> None:
    """A worker that is still reading it loses its claim, and keeps nothing."""
    with lock_accounts(upload.patient_id):
        upload.refresh_from_db(fields=["state"])  # raises if it has gone meanwhile
        records = list(_records_of(upload))
        for record in records:
            withdrawing.withdraw(record, clinician)
        if not records:
            about = Amendment(patient_id=upload.patient_id, record_id=upload.pk, entered_at=upload.created_at)
            amending.note(about, clinician, Change.WITHDRAWN)
        Import.objects.filter(upload_id=upload.pk).delete()
        upload.delete()


def _records_of(upload: Upload) -> QuerySet[Record]:
    """Its first is also found by id, since a record that was refused has no study."""
    return upload.patient.records.filter(reports.given_by(upload) | Q(pk=upload.pk))
