"""Making invitations, and emailing them. Nothing here depends on whether an address has an account."""

import time
from collections.abc import Collection
from contextlib import closing, suppress
from datetime import timedelta

from django.core.mail import get_connection
from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.emails import notify
from accounts.limits import HOUR, left_this_hour
from accounts.models import Delivery, Invitation, InvitationEmail, User, lock_accounts

INVITATIONS_AN_HOUR = 100
RENEWABLE_AFTER = timedelta(days=1)
SECONDS_IN_A_REQUEST = 2  # a worker emails the rest
SECONDS_IN_A_WORKER = 50


class TooManyInvitations(Exception):
    """Its text is for the clinician."""


def invite(clinician: User, addresses: Collection[str]) -> QuerySet[Invitation]:
    """Returns those that are new, or whose email had failed. Nobody else is emailed again."""
    with transaction.atomic(), lock_accounts(clinician.pk):
        clinician.invitations.expired().delete()
        earlier = {each.address_typed: each for each in clinician.invitations.all()}
        new = [each for each in addresses if each not in earlier or earlier[each].delivery == Delivery.FAILED]
        _count_emails(clinician, len(new))
        # An earlier invitation may have followed its person to one of these addresses.
        clinician.invitations.filter(email__in=new).exclude(first_email="").delete()
        started = [_start(earlier.get(each) or Invitation(clinician=clinician, email=each)) for each in new]
    return _email_now(started)


def renew(invitation: Invitation) -> QuerySet[Invitation]:
    """Returns it, unless it is too soon to email its person again."""
    with transaction.atomic(), lock_accounts(invitation.clinician_id):
        invitation.refresh_from_db()
        if (
            invitation.delivery != Delivery.FAILED
            and invitation.created_at > timezone.now() - RENEWABLE_AFTER
        ):
            return Invitation.objects.none()
        _count_emails(invitation.clinician, 1)
        _start(invitation)
    return _email_now([invitation])


def email_the_rest() -> None:
    """A worker's chore."""
    _email(Invitation.objects.filter(clinician__in=User.objects.clinicians()), SECONDS_IN_A_WORKER)


def delete_expired() -> None:
    Invitation.objects.expired().delete()
    InvitationEmail.objects.filter(created_at__lt=timezone.now() - HOUR).delete()


def _count_emails(clinician: User, count: int) -> None:
    left = left_this_hour(clinician.invitation_emails, INVITATIONS_AN_HOUR)
    if count > left:
        why = _(
            "That is too many invitations in one hour, so none was made. "
            "The limit is %(limit)s, and you have %(left)s left."
        )
        raise TooManyInvitations(why % {"limit": INVITATIONS_AN_HOUR, "left": left})
    InvitationEmail.objects.bulk_create(InvitationEmail(clinician=clinician) for _each in range(count))


def _start(invitation: Invitation) -> Invitation:
    invitation.created_at, invitation.delivery, invitation.is_declined = (
        timezone.now(),
        Delivery.WAITING,
        False,
    )
    invitation.save()
    return invitation


def _email_now(started: list[Invitation]) -> QuerySet[Invitation]:
    invitations = Invitation.objects.filter(pk__in=[each.pk for each in started])
    _email(invitations, SECONDS_IN_A_REQUEST)
    return invitations


def _email(invitations: QuerySet[Invitation], seconds: float) -> None:
    """Over one connection, until the time is up. Each counts as failed until the mail server has taken it."""
    waiting, until = invitations.filter(delivery=Delivery.WAITING), time.monotonic() + seconds
    with suppress(OSError), closing(get_connection()) as connection:  # closing a broken one raises
        for pk, address in list(waiting.order_by("created_at").values_list("pk", "email")):
            if not waiting.filter(pk=pk).update(delivery=Delivery.FAILED):
                continue  # cancelled, or taken by another process
            if notify(
                address, gettext_lazy("An invitation is ready for you"), page="sharing", over=connection
            ):
                Invitation.objects.filter(pk=pk).update(delivery=Delivery.SENT)
            else:
                connection.close()  # the server may have hung up, so the next email connects afresh
            if time.monotonic() > until:
                break
