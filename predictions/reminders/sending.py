"""A worker's chore. Any number may run it at once, since each claims a person's row before it sends."""

import logging
from datetime import datetime, time, timedelta
from smtplib import SMTPRecipientsRefused

from django.conf import settings
from django.core.mail import EmailMessage
from django.template.loader import render_to_string
from django.urls import reverse
from django.utils import timezone
from django.utils.translation import gettext as _

from accounts.emails import with_notice
from accounts.languages import in_language_of
from accounts.time_zones import in_zone_of
from predictions.models import Reminders
from predictions.reminders.due import is_due

logger = logging.getLogger(__name__)

SEND_FROM = time(7)  # on the person's own clock
CLAIM_LIFE = timedelta(minutes=10)  # far longer than a mail server is waited for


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
    with in_zone_of(chosen.patient), in_language_of(chosen.patient):
        today, last_sent_on = timezone.localdate(), chosen.last_sent_on
        if is_due(chosen, today) and _send(chosen):
            last_sent_on = today
        tomorrow = timezone.make_aware(datetime.combine(today + timedelta(1), SEND_FROM))
    Reminders.objects.filter(pk=chosen.pk).update(
        last_sent_on=last_sent_on, next_look_at=tomorrow, claimed_until=timezone.now()
    )


def _send(chosen: Reminders) -> bool:
    """The same words for everyone and every reason. Returns False if the server refuses this address."""
    site = settings.SITE_URL or chosen.site_url
    stop_url = site + reverse("stop_reminders", args=[chosen.stop_key])
    body = render_to_string("predictions/reminders/email.txt", {"site": site, "stop_url": stop_url})
    try:
        EmailMessage(
            settings.ACCOUNT_EMAIL_SUBJECT_PREFIX + _("The reminder that you asked for"),
            with_notice(body),
            to=[chosen.patient.email],
            headers={
                "List-Unsubscribe": f"<{stop_url}>",
                "List-Unsubscribe-Post": "List-Unsubscribe=One-Click",  # RFC 8058
                "Auto-Submitted": "auto-generated",
            },
        ).send()
    except SMTPRecipientsRefused:
        logger.warning("The mail server refused a reminder's address. It will be tried again tomorrow.")
        return False
    return True
