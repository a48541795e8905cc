"""Addresses as people paste them: from a mail program, a spreadsheet's columns or a plain list."""

import re
from collections.abc import Iterator

from django import forms
from django.core.exceptions import ValidationError
from django.core.validators import validate_email
from django.utils.text import Truncator
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

LONGEST_ADDRESS = 254
MOST_CHARACTERS = 50_000
MISTAKES_SHOWN = 10

BETWEEN_ENTRIES = re.compile(r"[,;\t]")
IN_BRACKETS = re.compile(r"<([^<>]*)>")
PART_OF_AN_ADDRESS = re.compile(r"@|\.[a-z]{2,}$")


class InvitationForm(forms.Form):
    email = forms.CharField(
        label=gettext_lazy("Email addresses"),
        help_text=gettext_lazy("One or many, on separate lines or with commas between them."),
        max_length=MOST_CHARACTERS,
        widget=forms.Textarea({"rows": 4, "autocapitalize": "none", "spellcheck": "false"}),
        error_messages={"required": gettext_lazy("Enter the email address of at least one patient.")},
    )

    def clean_email(self) -> list[str]:
        """Nothing is sent while any entry is in doubt, since a guess could invite a stranger."""
        lines = filter(str.strip, self.cleaned_data["email"].splitlines())
        entries = list(dict.fromkeys(entry.strip().lower() for line in lines for entry in _entries(line)))
        if mistakes := [entry for entry in entries if not _is_address(entry)]:
            why = _("“%(entry)s” is not an email address. Correct it or take it out.")
            raise ValidationError(
                [why % {"entry": Truncator(entry).chars(80)} for entry in mistakes[:MISTAKES_SHOWN]]
            )
        return entries


def _entries(line: str) -> Iterator[str]:
    """All that was meant as an address. Names beside one are left out."""
    if "@" not in line:
        yield line
        return
    for entry in BETWEEN_ENTRIES.split(line):
        if bracketed := IN_BRACKETS.findall(entry):
            yield from bracketed
            entry = " ".join(word for word in IN_BRACKETS.sub(" ", entry).split() if _is_address(word))
        words = entry.split()
        if all("@" in word for word in words):
            yield from words
        elif PART_OF_AN_ADDRESS.search(entry.strip()):
            yield entry


def _is_address(text: str) -> bool:
    try:
        validate_email(text)
    except ValidationError:
        return False
    return len(text) <= LONGEST_ADDRESS
