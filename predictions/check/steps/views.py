from http import HTTPStatus
from uuid import UUID

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods

from accounts.access import user_of
from predictions.check import prefill
from predictions.check.form import HealthForm
from predictions.check.kind import CHECK
from predictions.check.layout import ASKED
from predictions.check.saving import save_check
from predictions.check.steps.declared import BY_KEY, Step
from predictions.check.steps.offers import takes_steps
from predictions.check.steps.page import step_page
from predictions.check.views import TOO_MANY_CHECKS, page_to_confirm
from predictions.models import Record
from predictions.records.access import own_record
from predictions.records.adding import TooManyEntries


@require_http_methods(["GET", "POST"])
def add_answers(request: HttpRequest, record_id: UUID, key: str) -> HttpResponse:
    """Each step makes a new version of one check, so the history and the trends hold it once."""
    check, step = own_record(request, record_id), BY_KEY.get(key)
    if check.kind != CHECK.name or not step:
        raise Http404
    check = check.corrected_by or check  # the back button leads to an earlier version's step
    stored = prefill.as_entered(CHECK.inputs_of(check))
    data = prefill.as_posted(prefill.likely_units(request) | stored)
    if request.method == "GET":
        if not takes_steps(check):
            return redirect("check")
        return step_page(request, step, HealthForm(data, earlier=check, is_addition=True), record=check)
    asked = [name for name in ASKED if name in step.names or name in request.POST.getlist("asked")]
    data |= {field: request.POST.get(field, "") for field in prefill.field_names(asked)}
    form = HealthForm(data, earlier=check, is_addition=True)
    if not form.is_valid():
        return step_page(request, step, form, record=check)
    if form.answers == CHECK.inputs_of(check).answers:
        return redirect(check)
    return _save(request, step, form, check, asked)


def _save(
    request: HttpRequest, step: Step, form: HealthForm, check: Record, asked: list[str]
) -> HttpResponse:
    if not takes_steps(check):
        messages.info(
            request,
            _(
                "That check can no longer be added to, so nothing is saved yet. Your answers are in this new one."
            ),
        )
        new = {name: value for name, value in form.as_entered.items() if name in asked}
        return page_to_confirm(request, new, form, action=reverse("check"))
    user = user_of(request)
    try:
        return redirect("record", save_check(form, user, user, timezone.now()))
    except TooManyEntries:
        form.add_error(None, TOO_MANY_CHECKS)
        return step_page(request, step, form, HTTPStatus.TOO_MANY_REQUESTS, record=check)
