"""The clinician's side. It looks the same whether or not an address has an account."""

from collections import Counter
from uuid import UUID

from django.contrib import messages
from django.core.paginator import Paginator
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import ngettext
from django.views.decorators.http import require_http_methods, require_POST

from accounts.access import clinician_of
from accounts.emails import mail_is_printed
from accounts.invitations import sending
from accounts.invitations.form import InvitationForm
from accounts.models import Delivery, Invitation, User

PAGE_SIZE = 50


@require_http_methods(["GET", "POST"])
def invite(request: HttpRequest) -> HttpResponse:
    clinician = clinician_of(request)
    form = InvitationForm(request.POST or None)
    if form.is_valid():
        try:
            _invite(request, clinician, form.cleaned_data["email"])
            return redirect("patients")
        except sending.TooManyInvitations as too_many:
            form.add_error(None, str(too_many))
    pending = clinician.invitations.unexpired().order_by("-created_at")
    page = Paginator(pending, PAGE_SIZE).get_page(request.GET.get("page"))
    context = {"form": form, "page": page, "hourly": sending.INVITATIONS_AN_HOUR}
    return render(request, "accounts/invite.html", context)


@require_POST
def renew(request: HttpRequest, invitation_id: UUID) -> HttpResponse:
    try:
        if renewed := sending.renew(_own(request, invitation_id)):
            _say_what_was_emailed(request, renewed)
        else:
            messages.info(request, _("That invitation is less than a day old, so it is unchanged."))
    except sending.TooManyInvitations as too_many:
        messages.error(request, str(too_many))
    return redirect("invite")


@require_POST
def cancel(request: HttpRequest, invitation_id: UUID) -> HttpResponse:
    _own(request, invitation_id).delete()
    messages.success(request, _("The invitation is cancelled, and can no longer be accepted."))
    return redirect("invite")


def _own(request: HttpRequest, invitation_id: UUID) -> Invitation:
    return get_object_or_404(clinician_of(request).invitations, pk=invitation_id)


def _invite(request: HttpRequest, clinician: User, addresses: list[str]) -> None:
    shares = clinician.patient_shares.filter(patient__email__in=addresses)
    listed = set(shares.values_list("patient__email", flat=True))
    others = [each for each in addresses if each not in listed and each != clinician.email]
    invited = sending.invite(clinician, others)
    _say_what_was_emailed(request, invited)
    if clinician.email in addresses:
        messages.info(request, _("Your own address was left out."))
    for count, why in (
        (len(listed), _("Already on your list, and so not emailed: %(count)s.")),
        (len(others) - len(invited), _("Already invited, and so not emailed again: %(count)s.")),
    ):
        if count:
            messages.info(request, why % {"count": count})


def _say_what_was_emailed(request: HttpRequest, invitations: QuerySet[Invitation]) -> None:
    for delivery, count in Counter(each.delivery for each in invitations).items():
        level = messages.WARNING if delivery == Delivery.FAILED else messages.SUCCESS
        messages.add_message(request, level, _in_words(delivery, count) % {"count": count})


def _in_words(delivery: str, count: int) -> str:
    if mail_is_printed():
        return ngettext(
            "Invitation saved. This site sends no email, so ask them to sign in and accept it.",
            "%(count)s invitations saved. This site sends no email, so ask them to sign in and accept.",
            count,
        )
    if delivery == Delivery.WAITING:
        return ngettext(
            "One more invitation is saved, and will be emailed in the next few minutes.",
            "%(count)s more invitations are saved, and will be emailed in the next few minutes.",
            count,
        )
    if delivery == Delivery.FAILED:
        return ngettext(
            "An email could not be sent. They will see your invitation when they sign in. Renew it to try again.",
            "%(count)s emails could not be sent. They will see your invitation when they sign in. Invite them again later to email it.",
            count,
        )
    return ngettext(
        "Invitation sent. They will be on your list once they accept.",
        "%(count)s invitations sent. Each patient will be on your list once they accept.",
        count,
    )
