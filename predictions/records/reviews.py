"""Reviewing one result."""

from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.access import log_access
from accounts.emails import SOMETHING_NEW, notify
from accounts.models import Action, User
from accounts.wording import say
from ml.inputs.catalogue import CATALOGUE
from ml.inputs.fields import Choice, Invalid, Quantity
from predictions.models import Record, Verdict
from predictions.models.history import changing_history
from predictions.records.awaiting import mark_as_seen
from predictions.records.kinds import kind_of
from predictions.records.verdicts import DIAGNOSES
from predictions.records.versions import VersionedForm


def note_field() -> forms.CharField:
    return forms.CharField(
        label=_("Note to the patient"),
        help_text=_("They will read this. It cannot be edited later, but you can add to it."),
        required=False,
        max_length=4000,
        widget=forms.Textarea({"rows": 3}),
    )


class RightValueField(forms.CharField):
    """An entry of the catalogue, in its standard unit. Left empty, it is None."""

    def __init__(self, declared: Quantity | Choice) -> None:
        widget: forms.Widget
        label = gettext(declared.label)
        if isinstance(declared, Quantity):
            label, widget = (
                f"{label} ({gettext(declared.units[0].label)})",
                forms.TextInput({"inputmode": "decimal"}),
            )
        else:
            options = ((value, gettext(name)) for value, name in declared.options.items())
            widget = forms.Select(choices=[("", gettext("No change")), *options])
        hint = DIAGNOSES.get(declared.name, "")
        super().__init__(label=label, help_text=hint, widget=widget, required=False, max_length=40)
        self.declared = declared

    def clean(self, value: Any) -> float | str | None:
        if not (text := super().clean(value)):
            return None
        try:
            if isinstance(self.declared, Quantity):
                return self.declared.read_typed(text, self.declared.units[0])
            return self.declared.read(text)
        except Invalid as invalid:
            raise forms.ValidationError(say(invalid.problem)) from invalid


class ReviewForm(VersionedForm):
    verdict = forms.ChoiceField(
        label=_("Your view"),
        choices=[
            (Verdict.AGREE, _("Agree")),
            (Verdict.DISAGREE, _("Disagree")),
            (Verdict.MORE, _("Ask for more")),
        ],
        widget=forms.RadioSelect,
        error_messages={"required": _("Choose whether you agree, disagree or need more.")},
    )
    note = note_field()

    def __init__(self, record: Record, data: Any = None) -> None:
        super().__init__(record.version, data)
        self.record, kind = record, kind_of(record)
        self.correctable = list(kind.correctable) if kind.has_result(record) else []
        self.fields |= {name: RightValueField(CATALOGUE[name]) for name in self.correctable}
        if not kind.has_result(record):
            why = _("There is no result to agree or disagree with.")
            self.fields["verdict"] = forms.ChoiceField(
                label=self.fields["verdict"].label,
                help_text=why,
                choices=[(Verdict.MORE, _("Ask for more"))],
                widget=forms.RadioSelect,
                error_messages={"required": why, "invalid_choice": why},
            )

    def right_value_fields(self) -> list[forms.BoundField]:
        return [self[name] for name in self.correctable]

    def has_right_values(self) -> bool:
        return any(field.value() for field in self.right_value_fields())

    def clean(self) -> None:
        super().clean()
        verdict = self.cleaned_data.get("verdict")
        if self.record.is_pending:
            self.add_error(None, gettext("This result is not ready yet."))
        if self.record.corrected_by_id:
            self.add_error(None, gettext("This entry has been corrected. Review the newer one."))
        if verdict in (Verdict.DISAGREE, Verdict.MORE) and self.cleaned_data.get("note") == "":
            self.add_error("note", gettext("Write a note that tells the patient why, or what you need."))
        if verdict and verdict != Verdict.DISAGREE and self.has_right_values():
            self.add_error(
                "verdict", gettext("Choose Disagree to give a right value, or take the value out.")
            )

    def save(self, clinician: User) -> None:
        data = self.cleaned_data
        given = {name: data[name] for name in self.correctable if data[name] is not None}
        add_review(self.record, clinician, verdict=data["verdict"], note=data["note"], right_values=given)


def add_review(
    record: Record,
    clinician: User,
    *,
    verdict: str,
    note: str = "",
    right_values: Mapping[str, float | str] | None = None,
) -> None:
    """On the version that `record` holds. The caller tells the patient."""
    with changing_history(record.patient_id):
        record.reviews.create(
            version=record.version,
            clinician=clinician,
            clinician_name=str(clinician),
            verdict=verdict,
            note=note,
            right_values=right_values or {},
        )
        Record._base_manager.filter(pk=record.pk).update(facts_are_stale=True)
        if not kind_of(record).awaits_marking(record):
            mark_as_seen([record], clinician)
        log_access(clinician, record.patient_id, Action.REVIEWED, record.pk)


def tell_of_review(patient: User) -> None:
    notify(patient.email, SOMETHING_NEW)
