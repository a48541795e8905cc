from collections.abc import Iterable
from html import escape

from django import template
from django.forms import BoundField
from django.utils.choices import flatten_choices
from django.utils.safestring import SafeString, mark_safe

register = template.Library()


@register.filter
def options(field: BoundField) -> SafeString:
    """A select's. Through templates, the 600 time zones alone would take longer than any other page."""
    widget = field.field.widget
    chosen = widget.format_value(field.value()) or ()
    choices: Iterable[tuple[object, object]] = flatten_choices(getattr(widget, "choices", ()))
    texts = ((str(value), str(label)) for value, label in choices)
    return mark_safe(
        "".join(
            f'<option value="{escape(value)}"{" selected" * (value in chosen)}>{escape(label)}</option>'
            for value, label in texts
        )
    )
