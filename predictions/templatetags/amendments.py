"""Clinicians' corrections and withdrawals, in words."""

from datetime import timedelta
from typing import Any

from django import template
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from accounts.models import User
from predictions.models import Amendment, Record
from predictions.records import kinds

register = template.Library()

MOST_SHOWN = 50
UNFOLDED_FOR = timedelta(days=30)


@register.inclusion_tag("predictions/amendments.html")
def amendments_to(patient: User) -> dict[str, Any]:
    latest = list(patient.amendments.all()[:MOST_SHOWN])
    return {"amendments": latest, "is_recent": latest and latest[0].at > timezone.now() - UNFOLDED_FOR}


@register.inclusion_tag("predictions/how_amended.html")
def how_amended(record: Record) -> dict[str, Any]:
    of_patient = Amendment.objects.filter(patient=record.patient_id)
    return {"amendments": of_patient.filter(record_id__in=record.corrects.values("pk"))}


@register.filter
def what_was_amended(amendment: Amendment) -> str:
    label = kinds.registered[amendment.kind].label if amendment.kind else _("Upload")
    day = date_format(timezone.localdate(amendment.entered_at))
    return _("%(label)s, entered %(day)s") % {"label": label, "day": day}


@register.filter
def what_happened(amendment: Amendment) -> str:
    when = date_format(timezone.localtime(amendment.at), "DATETIME_FORMAT")
    return amendment.get_change_display() % {"name": amendment.clinician_name, "when": when}
