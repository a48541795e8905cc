"""The answers travel in each page's own form. These views store nothing, so they need no CSRF token."""

from http import HTTPStatus

from allauth.core import ratelimit
from django.contrib import messages
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_http_methods, require_POST

from accounts.middleware import kept_for_back
from accounts.views.language import with_language_button
from ml.band import BY_SLUG
from predictions.check import pages, prefill
from predictions.check.form import HealthForm
from predictions.check.layout import ASKED
from predictions.check.steps.declared import BY_KEY
from predictions.check.steps.page import step_page
from predictions.check.views import form_page, new_check, page_to_confirm
from predictions.check.visitor import keeping
from predictions.check.visitor.result import unsaved_result


@login_not_required
@csrf_exempt
@kept_for_back
@with_language_button
@require_http_methods(["GET", "POST"])
def start(request: HttpRequest) -> HttpResponse:
    if request.method == "GET":
        if request.user.is_authenticated:
            return redirect("check")
        return _start_page(request, HealthForm(initial=prefill.likely_units(request), earlier=None))
    form = _form(request)
    if form.stops_for_emergency() or not form.is_valid():
        return _questions(request, form)
    if not ratelimit.consume(request, action="visitor_result"):
        too_many = _(
            "Too many results have been asked for from your network. "
            "Your answers are still here: try again in an hour, or create an account."
        )
        form.add_error(None, too_many)
        return _questions(request, form, HTTPStatus.TOO_MANY_REQUESTS)
    result = unsaved_result(form)
    context = {
        "result": result,
        "record": result.record,
        "is_own": True,
        "answers": _answers(form) | {"band": "" if result.band is None else result.band.slug},
        "resend_to": reverse("start"),
        "after_step": result.since_step(BY_SLUG.get(request.POST.get("band_before", ""))),
    }
    return render(request, "predictions/check/visitor/result.html", context)


@login_not_required
@csrf_exempt
@kept_for_back
@with_language_button
@require_POST
def questions(request: HttpRequest) -> HttpResponse:
    """From a result, to one step or back to the answers given."""
    return _questions(request, _form(request))


@login_not_required
@csrf_exempt
@require_POST
def keep(request: HttpRequest) -> HttpResponse:
    form = _form(request)
    if form.stops_for_emergency() or not form.is_valid():
        return _questions(request, form)
    return keeping.send_to("account_login" if "sign_in" in request.POST else "account_signup", _answers(form))


@require_http_methods(["GET", "POST"])
def kept_answers(request: HttpRequest, key: str) -> HttpResponse:
    """An account that was there before gets them only as a form, for its owner to check and send."""
    if request.method == "POST":
        response = new_check(request)
        if response.status_code == HTTPStatus.FOUND:
            response.delete_cookie(keeping.COOKIE)
        return response
    if not (kept := keeping.kept_form(request, key)):
        gone = _("No answers are waiting to be saved. If your history does not have them, start a new check.")
        messages.info(request, gone)
        return redirect("home")
    messages.info(
        request,
        _("These answers were given before you signed in, and are not saved yet. Check that they are yours."),
    )
    return page_to_confirm(request, kept.as_entered | {"token": kept.data["token"]}, kept)


def _form(request: HttpRequest) -> HealthForm:
    units = {name: unit for name, unit in prefill.likely_units(request).items() if not request.POST.get(name)}
    form = HealthForm(prefill.as_posted(units) | request.POST.dict(), earlier=None)
    form.fields["emergency"].required = True
    return form


def _answers(form: HealthForm) -> dict[str, str]:
    return prefill.posted_answers(form.data, form.answers) | {"emergency": "no"}


def _questions(request: HttpRequest, form: HealthForm, status: int = HTTPStatus.OK) -> HttpResponse:
    step = BY_KEY.get(form.data.get("step", ""))
    if not step or form.data.get("emergency") != "no" or status == HTTPStatus.TOO_MANY_REQUESTS:
        return _start_page(request, form, status)
    # Skipping must not lose what the step already held, nor send back what it has refused.
    refused = step.names if form.errors else ()
    before = prefill.posted_answers(form.data, [name for name in ASKED if name not in refused])
    before |= {"emergency": "no", "step": step.key, "band": form.data.get("band", "")}
    return step_page(request, step, form, status, answers_before=before, resend_to=reverse("start_questions"))


def _start_page(request: HttpRequest, form: HealthForm, status: int = HTTPStatus.OK) -> HttpResponse:
    return form_page(
        request,
        None,
        form,
        pages.START,
        action=reverse("start"),
        status=status,
        answers=prefill.posted_answers(form.data, (*ASKED, "emergency")),
        resend_to=form.is_bound and reverse("start_questions"),
        is_over_limit=status == HTTPStatus.TOO_MANY_REQUESTS,
    )
