from typing import Any

from django import template

from accounts.models import User
from imaging.intake import reports

register = template.Library()

MOST_SHOWN = 5


@register.inclusion_tag("imaging/upload_notices.html", takes_context=True)
def upload_notices(context: template.Context, patient: User | None = None) -> dict[str, Any]:
    """Tells a sender who left the upload's page what became of it. Without a patient, for all of theirs."""
    sender = context["user"]
    sent = reports.without_result(sender)
    shown = (
        sent.filter(patient=patient) if patient else sent.exclude(patient=sender).select_related("patient")
    )
    return {"uploads": shown[:MOST_SHOWN], "names_patient": patient is None}
