from django import template

from accounts.contact import contact_sentence

register = template.Library()


@register.simple_tag(takes_context=True)
def site_contact(context: template.Context) -> str:
    """A sentence, with a link on a page and without one in an email."""
    return contact_sentence(as_html=context.autoescape)
