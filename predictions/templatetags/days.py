from datetime import date, datetime
from functools import lru_cache

from django import template
from django.utils import timezone
from django.utils.formats import date_format
from django.utils.translation import get_language
from django.utils.translation import gettext as _

from predictions.models import Record

register = template.Library()


@register.filter
def day(when: date, form: str = "j F Y") -> str:
    """As the `date` filter, but remembered: a page may write a hundred."""
    return _written(timezone.localdate(when) if isinstance(when, datetime) else when, form, get_language())


@register.filter
def day_of(record: Record) -> str:
    if record.result.get("dated") is False:
        return _("undated, uploaded %(day)s") % {"day": day(record.occurred_at)}
    return day(record.occurred_at)


@lru_cache(8192)
def _written(day: date, form: str, language: str) -> str:
    return date_format(day, form)
