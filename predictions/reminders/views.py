from uuid import UUID

from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.forms import modelform_factory
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils import timezone
from django.utils.http import content_disposition_header
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_safe

from accounts.access import user_of
from accounts.emails import mail_is_printed
from predictions.models import Reminders
from predictions.plan.stored import plan_of
from predictions.reminders.calendar import event_file

RemindersForm = modelform_factory(Reminders, fields=Reminders.CHOICES)


@require_http_methods(["GET", "POST"])
def choose(request: HttpRequest) -> HttpResponse:
    patient = user_of(request)
    chosen = Reminders.objects.filter(patient=patient).first()
    form = RemindersForm(request.POST if request.method == "POST" else None, instance=chosen)
    if not form.is_valid():
        context = {"form": form, "mail_is_printed": mail_is_printed()}
        return render(request, "predictions/reminders/choose.html", context)
    site = {"site_url": request.build_absolute_uri("/").removesuffix("/"), "next_look_at": timezone.now()}
    Reminders.objects.update_or_create(form.cleaned_data | site, patient=patient)
    is_any = any(form.cleaned_data.values())
    messages.success(
        request, _("Your reminders have been saved.") if is_any else _("Your reminders are off.")
    )
    return redirect("reminders")


@csrf_exempt  # a mail program sends this POST, with the key as its only proof
@login_not_required
@require_http_methods(["GET", "HEAD", "POST"])
def stop(request: HttpRequest, key: UUID) -> HttpResponse:
    """Mail scanners open every link, so a GET only asks. RFC 8058 forbids the POST a redirect."""
    chosen = Reminders.objects.filter(stop_key=key)
    if request.method == "POST":
        chosen.update(**dict.fromkeys(Reminders.CHOICES, False))
    choices = chosen.values_list(*Reminders.CHOICES).first()
    context = {"is_known": choices is not None, "is_on": any(choices or ())}
    return render(request, "predictions/reminders/stop.html", context)


@require_safe
def step_event(request: HttpRequest, topic: str) -> HttpResponse:
    patient = user_of(request)
    plan = plan_of(patient.pk)
    step = next((each for each in plan.steps if each.key == topic), None)
    if not step:
        messages.info(request, _("That step is no longer in your plan."))
        return redirect("home")
    return HttpResponse(
        event_file(patient.pk, max(step.due, plan.made_on), request.build_absolute_uri("/")),
        content_type="text/calendar; charset=utf-8",
        headers={"Content-Disposition": str(content_disposition_header(True, "reminder.ics"))},
    )
