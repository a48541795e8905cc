from http import HTTPStatus
from uuid import UUID

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_POST, require_safe

from accounts.access import patient_for, user_of
from accounts.emails import SOMETHING_NEW, notify
from accounts.models import Invitation, Share, User
from accounts.search import search_words

CLINICIANS_LISTED = 20


class SearchForm(forms.Form):
    q = forms.CharField(
        label=gettext_lazy("Name or workplace"), required=False, max_length=150, widget=forms.SearchInput
    )


@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    search = SearchForm(request.GET)
    clinicians = _clinicians_for(user).exclude(patient_shares__patient=user)
    # Never by email: that would tell which addresses have an account.
    for word in search_words(search.cleaned_data["q"]).split() if search.is_valid() else ():
        clinicians = clinicians.filter(listed_words__contains=word)
    found = list(clinicians.only("name", "workplace").order_by("name")[: CLINICIANS_LISTED + 1])
    shares = user.shares.select_related("clinician").order_by("pk")
    context = {
        "shares": shares.in_force(),
        "paused": shares.paused(),
        "invitations": Invitation.objects.open_to(user),
        "search": search,
        "clinicians": found[:CLINICIANS_LISTED],
        "more": len(found) > CLINICIANS_LISTED,
    }
    return render(request, "accounts/sharing.html", context)


@require_POST
def start(request: HttpRequest, clinician_id: UUID) -> HttpResponse:
    return _share(request, get_object_or_404(_clinicians_for(user_of(request)), pk=clinician_id))


@require_POST
def stop(request: HttpRequest, clinician_id: UUID) -> HttpResponse:
    user_of(request).shares.filter(clinician_id=clinician_id).delete()
    messages.success(request, _("You have stopped sharing. They can no longer see your records."))
    return redirect("sharing")


@require_POST
def answer_invitation(request: HttpRequest, invitation_id: UUID) -> HttpResponse:
    invitation = Invitation.objects.open_to(user_of(request)).filter(pk=invitation_id).first()
    if not invitation:
        return render(request, "accounts/invitation_gone.html", status=HTTPStatus.NOT_FOUND)
    if request.POST.get("answer") == "accept":
        return _share(request, invitation.clinician)
    Invitation.objects.filter(pk=invitation.pk).update(is_declined=True)
    messages.success(request, _("You said no. Nothing has been shared."))
    return redirect("sharing")


@require_POST
def remove_patient(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    patient_for(request, patient_id).shares.filter(clinician=user_of(request)).delete()
    messages.success(request, _("That patient is no longer on your list."))
    return redirect("patients")


def _clinicians_for(user: User) -> QuerySet[User]:
    """Real people are never offered an invented clinician, nor the other way round."""
    return User.objects.clinicians().filter(is_example=user.is_example).exclude(pk=user.pk)


def _share(request: HttpRequest, clinician: User) -> HttpResponse:
    patient = user_of(request)
    with transaction.atomic():
        _link, created = Share.objects.get_or_create(patient=patient, clinician=clinician)
        clinician.invitations.filter(email=patient.email).delete()
    if created:
        notify(clinician.email, SOMETHING_NEW, page="patients")
    messages.success(request, _("You now share your records with %(name)s.") % {"name": clinician})
    return redirect("sharing")
