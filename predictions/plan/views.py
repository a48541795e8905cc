from http import HTTPStatus
from uuid import UUID

from django import forms
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from accounts.access import log_access, patient_for, user_of
from accounts.models import Action, Invitation
from ml.plan.types import Topic
from predictions.models import Record
from predictions.models.job import PENDING
from predictions.plan import closing
from predictions.plan.patient_presenter import PatientPlan
from predictions.plan.stored import plan_of, sharing_plan
from predictions.records import timeline

RECENT = 5


class SeenForm(forms.Form):
    topic = forms.TypedChoiceField(
        choices=[(topic.value, topic.value) for topic in Topic if topic != Topic.RECHECK], coerce=Topic
    )
    drawn_at = forms.DateTimeField()


@login_not_required
@require_safe
def home(request: HttpRequest) -> HttpResponse:
    if not request.user.is_authenticated:
        return render(request, "landing.html")
    user, drawn_at = user_of(request), timezone.now()
    records = Record.objects.entries_of(user)
    waiting = records.filter(state__in=PENDING).count()
    if "HX-Request" in request.headers:
        # The page asks while a result is awaited. A reload moves the focus, so it comes only with news.
        is_unchanged = request.GET.get("waiting") == str(waiting)
        return HttpResponse(status=HTTPStatus.NO_CONTENT) if is_unchanged else HttpResponseClientRefresh()
    plan = plan_of(user.pk)
    context = {
        "shown": PatientPlan(user.pk, plan),
        "drawn_at": drawn_at.isoformat(),
        "waiting": waiting,
        "rows": timeline.rows(sharing_plan(timeline.folded(records).listed()[:RECENT], plan)),
        "invitations": Invitation.objects.open_to(user),
    }
    return render(request, "predictions/home.html", context)


@require_POST
def mark_seen(request: HttpRequest) -> HttpResponse:
    user, form = user_of(request), SeenForm(request.POST)
    if not form.is_valid() or not _is_open(user.pk, form.cleaned_data["topic"]):
        messages.info(request, _("That step is no longer in your plan."))
        return redirect("home")
    topic = form.cleaned_data["topic"]
    closing.close_steps(user, user, [topic], seen_at=form.cleaned_data["drawn_at"])
    if _is_open(user.pk, topic):
        messages.warning(request, _("Something new has come in about that, so the step stays in your plan."))
    else:
        messages.success(request, _("That step is marked as seen by a doctor. You can undo it below."))
    return redirect("home")


@require_POST
def undo_seen(request: HttpRequest, closed_id: int) -> HttpResponse:
    user = user_of(request)
    closing.reopen_step(get_object_or_404(user.closed_steps, pk=closed_id, clinician_name=""), user)
    messages.success(request, _("That is no longer marked as seen by a doctor."))
    return redirect("home")


@require_safe
def download(request: HttpRequest, patient_id: UUID | None = None) -> HttpResponse:
    from predictions.plan.pdf_report import pdf  # Typst is large, and few requests need it

    patient = patient_for(request, patient_id)
    log_access(user_of(request), patient.pk, Action.EXPORTED_HISTORY)
    return HttpResponse(
        pdf(patient, PatientPlan(patient.pk, plan_of(patient.pk))),
        content_type="application/pdf",
        headers={"Content-Disposition": 'attachment; filename="heart-plan.pdf"'},
    )


@require_safe
def history(request: HttpRequest) -> HttpResponse:
    page = timeline.page_of(user_of(request), request.GET.get("page"))
    return render(request, "predictions/history.html", {"page": page, "rows": timeline.rows(page)})


def _is_open(patient_id: UUID, topic: Topic) -> bool:
    return any(step.key == topic for step in plan_of(patient_id).steps)
