"""A form names the version that its page showed, so that a stale page overwrites nothing."""

from typing import Any

from django import forms
from django.db.models import F
from django.utils.translation import gettext_lazy as _

from predictions.models import Record


class VersionedForm(forms.Form):
    """Read `current_version`, validate and save under the patient's lock."""

    version = forms.IntegerField(widget=forms.HiddenInput, required=False)

    when_stale = _(
        "This result changed after you opened it, so nothing has been saved. "
        "What you entered is kept below. Look at the result again before you save."
    )

    def __init__(self, current_version: int, data: Any = None, **options: Any) -> None:
        self.is_stale = data is not None and data.get("version", str(current_version)) != str(current_version)
        if data is not None:
            # If the form comes back, its page shows the current version, so it can be sent again.
            data = data.copy()
            data["version"] = str(current_version)
        super().__init__(data, **options)
        self.initial["version"] = current_version

    def clean(self) -> None:
        if self.is_stale:
            self.add_error(None, self.when_stale)


def start_new_version(record: Record) -> None:
    """Earlier verdicts stop counting, and the entry awaits every clinician again."""
    Record.objects.filter(pk=record.pk).update(version=F("version") + 1)
    record.refresh_from_db(fields=["version"])
