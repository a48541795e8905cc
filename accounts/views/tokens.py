from uuid import UUID

from allauth.account.decorators import reauthentication_required
from django.contrib import messages
from django.forms import modelform_factory
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.utils.translation import gettext as _
from django.views.decorators.http import require_http_methods, require_POST

from accounts import tokens
from accounts.access import user_of
from accounts.models import Token
from accounts.submissions.reply import mark_as_done

MOST_TOKENS = 20
TokenForm = modelform_factory(Token, fields=["name"])


@require_http_methods(["GET", "POST"])
@reauthentication_required(allow_get=True)  # a token outlives the session that made it
def overview(request: HttpRequest) -> HttpResponse:
    user, form, secret = user_of(request), TokenForm(request.POST or None), None
    if form.is_valid() and user.tokens.count() >= MOST_TOKENS:
        form.add_error(None, _("You have as many tokens as an account may. Revoke one first."))
    if form.is_valid():
        secret, form = tokens.issue(user, form.cleaned_data["name"]), TokenForm()
    context = {"form": form, "secret": secret, "tokens": user.tokens.order_by("created_at")}
    page = render(request, "accounts/tokens.html", context)
    return mark_as_done(page, later=reverse("tokens")) if secret else page


@require_POST
def revoke(request: HttpRequest, token_id: UUID) -> HttpResponse:
    get_object_or_404(user_of(request).tokens, pk=token_id).delete()
    messages.success(request, _("That token no longer works."))
    return redirect("tokens")
