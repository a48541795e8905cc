from uuid import UUID

from django import forms
from django.contrib import messages
from django.db import transaction
from django.db.models import QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy
from django.views.decorators.http import require_http_methods, require_POST, require_safe

from accounts.access import clinician_of, patient_for, user_of
from accounts.emails import mail_is_printed, notify
from accounts.limits import reached_hourly_limit
from accounts.models import Invitation, Share, User
from accounts.search import search_words

CLINICIANS_LISTED = 20
INVITATIONS_AN_HOUR = 100


class SearchForm(forms.Form):
    q = forms.CharField(
        label=gettext_lazy("Name or workplace"), required=False, max_length=150, widget=forms.SearchInput
    )


class LowerCaseEmail(forms.EmailField):
    def to_python(self, value: object) -> str:
        """Before its length is checked, since a capital can become two letters."""
        return str(super().to_python(value)).lower()


class InvitationForm(forms.Form):
    email = LowerCaseEmail(label=gettext_lazy("The patient's email address"), max_length=254)


@require_safe
def overview(request: HttpRequest) -> HttpResponse:
    user = user_of(request)
    search = SearchForm(request.GET)
    clinicians = _clinicians_for(user).exclude(patient_shares__patient=user)
    # Never by email: that would tell which addresses have an account.
    for word in search_words(search.cleaned_data["q"]).split() if search.is_valid() else ():
        clinicians = clinicians.filter(listed_words__contains=word)
    found = list(clinicians.only("name", "workplace").order_by("name")[: CLINICIANS_LISTED + 1])
    context = {
        "shares": user.shares.select_related("clinician").order_by("pk"),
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
    invitation = get_object_or_404(Invitation.objects.open_to(user_of(request)), pk=invitation_id)
    if request.POST.get("answer") == "accept":
        return _share(request, invitation.clinician)
    invitation.delete()
    messages.success(request, _("You said no. Nothing has been shared."))
    return redirect("sharing")


@require_http_methods(["GET", "POST"])
def invite(request: HttpRequest) -> HttpResponse:
    """Does exactly the same whether or not the address has an account."""
    clinician = clinician_of(request)
    form = InvitationForm(request.POST or None)
    if form.is_valid() and reached_hourly_limit(clinician.invitations, INVITATIONS_AN_HOUR):
        form.add_error(None, _("That is too many invitations in one hour. Try again later."))
    if not form.is_valid():
        return render(request, "accounts/invite.html", {"form": form})
    email = form.cleaned_data["email"]
    if email == clinician.email:
        messages.info(request, _("That is your own address, so no email was sent."))
    elif clinician.patient_shares.filter(patient__email=email).exists():
        messages.info(request, _("They are already on your list, so no email was sent."))
    else:
        messages.add_message(request, *_invite(clinician, email))
    return redirect("patients")


@require_POST
def remove_patient(request: HttpRequest, patient_id: UUID) -> HttpResponse:
    patient_for(request, patient_id).shares.filter(clinician=user_of(request)).delete()
    messages.success(request, _("That patient is no longer on your list."))
    return redirect("patients")


def _clinicians_for(user: User) -> QuerySet[User]:
    """Real people are never offered an invented clinician, nor the other way round."""
    return User.objects.clinicians().filter(is_example=user.is_example).exclude(pk=user.pk)


def _invite(clinician: User, email: str) -> tuple[int, str]:
    """Emails each invitation once. Returns the level and text of the message that says what happened."""
    invitations = Invitation.objects.filter(clinician=clinician, email=email)
    invitations.expired().delete()
    invitations.get_or_create(clinician=clinician, email=email)
    if not invitations.filter(is_emailed=False).update(is_emailed=True):
        return messages.INFO, _("You have already invited them, so no new email was sent.")
    if not notify(email, _("An invitation is ready for you"), page="sharing"):
        invitations.update(is_emailed=False)
        return messages.WARNING, _(
            "The email could not be sent. They will see your invitation when they sign in. Invite them again later to email it."
        )
    if mail_is_printed():
        return messages.SUCCESS, _(
            "Invitation saved. This site sends no email, so ask them to sign in and accept it."
        )
    return messages.SUCCESS, _("Invitation sent. They will be on your list once they accept.")


def _share(request: HttpRequest, clinician: User) -> HttpResponse:
    patient = user_of(request)
    with transaction.atomic():
        _link, created = Share.objects.get_or_create(patient=patient, clinician=clinician)
        clinician.invitations.filter(email=patient.email).delete()
    if created:
        notify(clinician.email, _("Something new is ready for you"), page="patients")
    messages.success(request, _("You now share your records with %(name)s.") % {"name": clinician})
    return redirect("sharing")
