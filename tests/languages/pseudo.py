"""A stand-in for Spanish with no Latin letters, so that whatever is not marked for translation stands out."""

import re
from functools import cache
from io import BytesIO
from pathlib import Path

import allauth
import django
from babel.messages.catalog import Catalog
from babel.messages.mofile import read_mo, write_mo

from cardioweb.locale import catalogue

LETTER, DECIMAL_MARK = "ж", "\N{SINGLE LOW-9 QUOTATION MARK}"
GAPS_AND_MARKUP = r"%%|%(?:\(\w+\))?[-+.\d]*[sdfgr]|\{\w*\}|</?[a-z][^<>]*>|&#?\w+;"
LIBRARIES = [Path(django.__file__).parent / "conf", Path(django.__file__).parent / "contrib/auth"]
LIBRARIES += [Path(allauth.__file__).parent]

marked_text = cache(catalogue.marked_text)


def disguised(text):
    """Its figures go too, since a translator writes those."""
    hidden = re.sub(rf"({GAPS_AND_MARKUP})|[A-Za-z\d]", lambda found: found[1] or LETTER, text)
    return hidden.replace("%%", " %%")


@cache
def compiled():
    """A library's sentence counts as marked only if the library has it in Spanish."""
    pseudo = Catalog(fuzzy=False)
    libraries = [
        read_mo(BytesIO((each / "locale/es/LC_MESSAGES/django.mo").read_bytes())) for each in LIBRARIES
    ]
    for source in (*libraries, marked_text()):
        for each in source:
            if each.id:
                forms = tuple(map(disguised, catalogue.forms(each.id)))
                context = each.context.decode() if isinstance(each.context, bytes) else each.context
                pseudo.add(each.id, context=context).string = forms if each.pluralizable else forms[0]
    write_mo(file := BytesIO(), pseudo)
    return file.getvalue()


def install(settings, folder):
    path = folder / "es/LC_MESSAGES/django.mo"
    path.parent.mkdir(parents=True)
    path.write_bytes(compiled())
    settings.LOCALE_PATHS = [folder]
