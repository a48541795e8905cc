from datetime import timedelta
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from accounts.access import log_access, user_of
from accounts.models import AccessEntry, Action
from imaging.ct.forms import MarkingForm
from imaging.ct.kind import CalciumCt
from imaging.ct.presenter import CtPresenter
from predictions.models import Record, State
from predictions.records.access import changing_record, record_for
from predictions.records.reviews import tell_of_review
from predictions.records.views import page_context

ONE_SITTING = timedelta(hours=1)


@require_POST
def mark(request: HttpRequest, record_id: UUID) -> HttpResponse:
    record = _markable(request, record_id)
    with changing_record(record):
        form = MarkingForm(record, request.POST)
        if form.is_valid():
            form.save(user_of(request))
    if form.errors:
        log_access(user_of(request), record.patient_id, Action.OPENED_RESULT, record.pk)
        return render(request, "predictions/record.html", page_context(request, record) | {"marking": form})
    tell_of_review(record.patient)
    messages.success(request, _("The scores have been saved, and the patient can see them."))
    return redirect(record)


@require_POST
def preview(request: HttpRequest, record_id: UUID) -> HttpResponse:
    """The scores of marks that are not saved yet. It is asked at every click, so it is logged once a sitting."""
    record = _markable(request, record_id)
    user = user_of(request)
    recent = AccessEntry.objects.filter(patient=record.patient_id, at__gt=timezone.now() - ONE_SITTING)
    if not recent.filter(actor=user, record_id=record.pk, action=Action.OPENED_IMAGES).exists():
        log_access(user, record.patient_id, Action.OPENED_IMAGES, record.pk)
    form = MarkingForm(record, request.POST)
    problems = form.errors.get("marks")
    presenter = None if problems else CtPresenter(form.scores(arteries=True, valve=True))
    return render(request, "imaging/ct_table.html", {"presenter": presenter, "problems": problems})


def _markable(request: HttpRequest, record_id: UUID) -> Record:
    """A prepared CT of a patient who shares with the user. Nobody scores their own."""
    record = record_for(request, record_id, None)
    if record.patient_id == request.user.pk or record.kind != CalciumCt.name or record.state != State.DONE:
        raise Http404
    return record
