from dataclasses import replace
from datetime import datetime
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import ngettext
from django.views.decorators.http import require_POST, require_safe

from accounts.access import log_access, patient_for, user_of
from accounts.models import Action
from imaging.single_lead.held import held_with
from imaging.single_lead.kind import SingleLeadStrip
from imaging.single_lead.trend import SUGGESTS_FIBRILLATION, tally_of
from predictions.models import Fact, Record, State
from predictions.plan import trends
from predictions.records import timeline
from predictions.records.access import changing_record, own_record


@require_safe
def trend(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    """It lists those that suggest atrial fibrillation, unless there are none or all are asked for."""
    is_own = patient_id == request.user.pk
    patient = patient_for(request, None if is_own else patient_id)
    log_access(user_of(request), patient_id, Action.OPENED_HISTORY)
    tally = tally_of(patient_id)
    records = Record.objects.history_of(patient).filter(kind=SingleLeadStrip.name, state=State.DONE)
    lists_all = "all" in request.GET or not tally.suggestive
    if not lists_all:
        records = records.filter(
            pk__in=Fact.objects.filter(SUGGESTS_FIBRILLATION, patient=patient).values("record")
        )
    page = Paginator(records.listed(), timeline.PAGE_SIZE).get_page(request.GET.get("page"))
    chart = trends.latest_strips(
        patient_id, reverse("trends") if is_own else reverse("trends_of", args=[patient_id])
    )
    context = {
        "patient": patient,
        "is_own": is_own,
        "tally": tally,
        "charts": [chart] if chart else [],
        "lists_all": lists_all,
        "page": page,
        "rows": [_with_time(row) for row in timeline.single_rows(page, for_clinician=not is_own)],
    }
    return render(request, "imaging/strips.html", context)


@require_POST
def disown(request: HttpRequest, record_id: UUID) -> HttpResponse:
    """The patient says that an upload's held strips are someone else's."""
    record = own_record(request, record_id)
    with changing_record(record):
        held = list(held_with(record))
        for each in held:
            each.delete()
    if not held:
        return redirect(record)
    deleted = ngettext("%s entry has been deleted.", "%s entries have been deleted.", len(held))
    messages.success(request, deleted % len(held))
    return redirect("history")


def _with_time(row: timeline.Row) -> timeline.Row:
    """Several strips often share a day."""
    when = SingleLeadStrip().known_time(row.record)
    return (
        replace(row, title=date_format(timezone.localtime(when), "DATETIME_FORMAT"))
        if isinstance(when, datetime)
        else row
    )
