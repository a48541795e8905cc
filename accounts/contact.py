"""How a person reaches whoever runs this site."""

from urllib.parse import urlsplit

from django.conf import settings
from django.utils.html import format_html
from django.utils.translation import gettext as _


def contact_sentence(*, as_html: bool = False) -> str:
    """With no contact set, it names none: the sender of the site's emails may be read by nobody."""
    if not (contact := settings.CONTACT):
        return _("To reach whoever runs this site, ask the person or clinic that told you about it.")
    sentence = _("You can reach whoever runs this site at {contact}.")
    if not as_html:
        return sentence.format(contact=contact)
    return format_html(sentence, contact=format_html('<a href="{}">{}</a>', _link(contact), contact))


def _link(contact: str) -> str:
    if urlsplit(contact).scheme == "https":
        return contact
    if "@" in contact:
        return f"mailto:{contact}"
    return "tel:" + "".join(each for each in contact.replace("(0)", "") if each in "+0123456789")
