from typing import Any

from django import template
from django.db.models import Q

from accounts.models import User
from imaging.intake import notices, reports
from imaging.models import Upload
from predictions.models import Record

register = template.Library()


@register.inclusion_tag("imaging/upload_notices.html", takes_context=True)
def upload_notices(context: template.Context, patient: User | None = None) -> dict[str, Any]:
    """Tells a sender who left the upload's page what became of it. Without a patient, for all of theirs."""
    sender = context["user"]
    sent = reports.without_result(sender)
    shown = (
        sent.filter(patient=patient) if patient else sent.exclude(patient=sender).select_related("patient")
    )
    return {
        "notices": notices.about(shown),
        "names_patient": patient is None,
        "back": context["request"].get_full_path(),
    }


@register.simple_tag
def upload_with_more_than(record: Record) -> Upload | None:
    """The upload that made it, if that held other exams too."""
    upload = Upload.objects.filter(Q(studies=record.pk) | Q(pk=record.pk)).defer("file_sizes").first()
    has_more = upload and (upload.exam_refusals or reports.records_of(upload).exclude(pk=record.pk).exists())
    return upload if has_more else None
