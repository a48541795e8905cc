"""A person's control of their own account and data."""

from http import HTTPStatus

from allauth.account.forms import ReauthenticateForm
from django.contrib import messages
from django.contrib.auth import logout
from django.contrib.auth.decorators import login_not_required
from django.core.paginator import Paginator
from django.db import transaction
from django.forms import modelform_factory
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts import export, last_admin
from accounts.access import user_of
from accounts.models import User

NameForm = modelform_factory(User, fields=["name"])


@require_http_methods(["GET", "POST"])
def overview(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    # Patients pick a clinician by name, so that name is the admin's to change.
    form = None if user.is_clinician else NameForm(request.POST or None, instance=user)
    if form and form.is_valid():
        form.instance.save(update_fields=["name"])
        messages.success(request, _("Your name has been saved."))
        return redirect("account")
    return render(request, "accounts/account.html", {"form": form})


@require_safe
def access_log(request: HttpRequest) -> HttpResponse:
    page = Paginator(user_of(request).access_log.all(), 25).get_page(request.GET.get("page"))
    return render(request, "accounts/access_log.html", {"page": page})


@require_POST
def download(request: HttpRequest) -> FileResponse:
    return FileResponse(
        export.archive(user_of(request)), as_attachment=True, filename="my-cardioweb-data.zip"
    )


@require_http_methods(["GET", "POST"])
def delete(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    form = ReauthenticateForm(request.POST if request.method == "POST" else None, user=user)
    if form.is_valid():
        with transaction.atomic():
            if last_admin.leaves_no_admin([user]):
                form.add_error(None, last_admin.REFUSAL)
            else:
                logout(request)
                user.delete()
    if not form.is_valid():
        return render(request, "accounts/delete.html", {"form": form})
    messages.success(request, _("Your account and everything in it have been deleted."))
    return redirect("home")


@login_not_required
@require_safe
def privacy(request: HttpRequest) -> HttpResponse:
    return render(request, "accounts/privacy.html")


@require_safe
def keep_alive(request: HttpRequest) -> HttpResponse:
    """Any request renews the session; a page asks for this one while someone types."""
    return HttpResponse(status=HTTPStatus.NO_CONTENT)
