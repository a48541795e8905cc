"""A worker's chore. Any number may run it at once, since each claims a person's row before it sends."""

import logging
from datetime import date, datetime, time, timedelta
from smtplib import SMTPRecipientsRefused
from urllib.parse import urlsplit
from uuid import uuid5

from django.conf import settings
from django.core.mail import EmailMessage, get_connection
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.emails import with_notice
from accounts.languages import in_language_of
from accounts.time_zones import in_zone_of
from predictions.database_outage import outlast_database_outage
from predictions.models import Reminders
from predictions.reminders.due import is_due

logger = logging.getLogger(__name__)

SEND_FROM = time(7)  # on the person's own clock
CLAIM_LIFE = timedelta(minutes=10)  # far longer than a mail server is waited for
PERMANENT_FROM = 500  # a lower SMTP code means "try later"


def send_due() -> None:
    waiting = Reminders.objects.filter(
        next_look_at__lte=timezone.now(), patient__is_active=True, patient__is_example=False
    )
    for patient_id in list(waiting.order_by("next_look_at").values_list("pk", flat=True)):
        now, row = timezone.now(), Reminders.objects.filter(pk=patient_id)
        if not row.filter(next_look_at__lte=now, claimed_until__lte=now).update(
            claimed_until=now + CLAIM_LIFE
        ):
            continue
        try:
            for chosen in row.select_related("patient"):  # none if they have just stopped them
                _remind(chosen)
        except OSError:
            logger.exception("A reminder could not be sent, and will be tried again. Check EMAIL_URL.")
            row.update(next_look_at=timezone.now(), claimed_until=now)  # last in line, so it holds nobody up
            return


def _remind(chosen: Reminders) -> None:
    """SMTP cannot take part in a transaction, so the note follows the server's yes at once, before the goodbye."""
    with in_zone_of(chosen.patient), in_language_of(chosen.patient):
        today = timezone.localdate()
        tomorrow = timezone.make_aware(datetime.combine(today + timedelta(1), SEND_FROM))
        if not is_due(chosen, today):
            _release(chosen, next_look_at=tomorrow)
            return
        with get_connection() as server:
            try:
                server.send_messages([_email(chosen, today)])
            except SMTPRecipientsRefused as refusal:
                logger.warning("The mail server refused a reminder's address. It will be tried again.")
                is_for_good = all(code >= PERMANENT_FROM for code, _why in refusal.recipients.values())
                _release(chosen, next_look_at=tomorrow if is_for_good else timezone.now() + CLAIM_LIFE)
            else:
                _release(chosen, next_look_at=tomorrow, last_sent_on=today)


def _release(chosen: Reminders, **fields: date) -> None:
    """It waits for a database that is away, or an email that has gone would be sent again."""
    outlast_database_outage(
        lambda: Reminders.objects.filter(pk=chosen.pk).update(claimed_until=timezone.now(), **fields)
    )


def _email(chosen: Reminders, today: date) -> EmailMessage:
    """The same words for everyone and every reason. A repeat has the same id, for a mailbox to drop it by."""
    site = settings.SITE_URL or chosen.site_url
    stop_url = site + reverse("stop_reminders", args=[chosen.stop_key])
    return EmailMessage(
        settings.ACCOUNT_EMAIL_SUBJECT_PREFIX + _("The reminder that you asked for"),
        with_notice(
            render_to_string("predictions/reminders/email.txt", {"site": site, "stop_url": stop_url})
        ),
        to=[chosen.patient.email],
        headers={
            "Message-ID": f"<{uuid5(chosen.stop_key, today.isoformat()).hex}@{urlsplit(site).hostname}>",
            "List-Unsubscribe": f"<{stop_url}>",
            "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",  # RFC 8058
            "Auto-Submitted": "auto-generated",
        },
    )
