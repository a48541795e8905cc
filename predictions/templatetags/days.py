from django import template
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import gettext as _

from predictions.models import Record

register = template.Library()


@register.filter
def day_of(record: Record) -> str:
    day = date_format(timezone.localdate(record.occurred_at), "j F Y")
    return _("undated, uploaded %(day)s") % {"day": day} if record.result.get("dated") is False else day
