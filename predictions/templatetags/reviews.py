"""What clinicians have said, for pages that other folders own."""

from typing import Any

from django import template

from accounts.models import User
from predictions.models import Record, Review
from predictions.plan import from_clinicians
from predictions.records.verdicts import verdicts_of

register = template.Library()


@register.inclusion_tag("predictions/from_clinicians.html")
def clinicians_remarks(patient: User) -> dict[str, Any]:
    return {
        "follow_ups": from_clinicians.follow_ups(patient.pk),
        "remarks": from_clinicians.open_remarks(patient.pk),
    }


@register.filter
def open_remarks(record: Record) -> list[Review]:
    verdicts = verdicts_of(record)
    return [*verdicts.requests, *verdicts.disputes, *verdicts.earlier_diagnoses]
