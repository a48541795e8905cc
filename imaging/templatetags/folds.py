from django import template
from django.utils.html import format_html
from django.utils.safestring import SafeString

register = template.Library()


@register.simple_block_tag(takes_context=True)
def fold(context: template.Context, content: SafeString, title: str) -> SafeString:
    """A patient reads one message, and opens the detail. A clinician sees it all at once."""
    if not (context["is_own"] and content.strip()):
        return content
    return format_html('<details class="card scan-fold"><summary>{}</summary>{}</details>', title, content)
