from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.access import log_access
from accounts.emails import notify
from accounts.models import Action, User
from predictions.models import Record, Verdict
from predictions.records.access import changing_record
from predictions.records.kinds import kind_of


class ReviewForm(forms.Form):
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
    note = forms.CharField(
        label=_("Note to the patient"),
        help_text=_("They will read this. It cannot be edited later, but you can add to it."),
        required=False,
        max_length=4000,
        widget=forms.Textarea({"rows": 4}),
    )

    def __init__(self, record: Record, *arguments: Any) -> None:
        super().__init__(*arguments)
        if kind_of(record).awaits_marking(record):
            why = _("There is no score to agree or disagree with until the scan is marked.")
            self.fields["verdict"] = forms.ChoiceField(
                label=self.fields["verdict"].label,
                help_text=why,
                choices=[(Verdict.MORE, _("Ask for more"))],
                widget=forms.RadioSelect,
                error_messages={"required": why, "invalid_choice": why},
            )

    def clean(self) -> dict[str, Any]:
        data = self.cleaned_data
        if data.get("verdict") in (Verdict.DISAGREE, Verdict.MORE) and data.get("note") == "":
            self.add_error("note", gettext("Write a note that tells the patient why, or what you need."))
        return data


def add_review(record: Record, clinician: User, *, verdict: str, note: str) -> None:
    with changing_record(record):
        review = record.reviews.create(
            clinician=clinician, clinician_name=str(clinician), verdict=verdict, note=note
        )
        if not kind_of(record).awaits_marking(record):
            Record.objects.filter(pk=record.pk).update(reviewed_at=review.created_at)
        log_access(clinician, record.patient_id, Action.REVIEWED, record.pk)
    notify(record.patient.email, gettext("Something new is ready for you"))
