"""A clinician's marks on a calcium CT. Each saving adds a marking, and the latest one counts."""

import json
from typing import Any

from django import forms
from django.db import transaction
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from accounts.access import log_access
from accounts.emails import notify
from accounts.models import Action, User
from imaging.models import Marking, Study
from ml.ct import agatston
from ml.ct.grades import graded
from ml.refusal import Refusal
from predictions.files import file_store
from predictions.models import Record

UNREADABLE = _("The marks could not be read. Reload the page and mark the scan again.")


class MarkingForm(forms.Form):
    marks = forms.CharField(widget=forms.HiddenInput, error_messages={"required": UNREADABLE})
    arteries = forms.BooleanField(
        label=_("I have checked all four coronary arteries, and the scan covers them"), required=False
    )
    valve = forms.BooleanField(label=_("I have checked the aortic valve"), required=False)

    def __init__(self, record: Record, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments, **options)
        self.record = record
        self.scores: dict[str, agatston.Score] = {}

    def clean_marks(self) -> dict[str, agatston.Runs]:
        try:
            marks = json.loads(self.cleaned_data["marks"])
        except (ValueError, RecursionError):
            marks = None
        if not (
            isinstance(marks, dict)
            and marks.keys() <= set(agatston.SITES)
            and all(map(_is_runs, marks.values()))
        ):
            raise forms.ValidationError(UNREADABLE)
        with file_store.read(Study.objects.get(record=self.record).masks) as file:
            candidates = agatston.Candidates.from_npz(file)
        try:
            self.scores = agatston.scores(candidates, marks)
        except Refusal as refusal:
            raise forms.ValidationError(gettext(str(refusal))) from refusal
        return marks

    def clean(self) -> None:
        data = self.cleaned_data
        marked = {site for site, runs in data.get("marks", {}).items() if runs}
        if marked - {agatston.VALVE} and not data["arteries"]:
            self.add_error("arteries", _("An artery is marked. Confirm that you have checked all four."))
        if agatston.VALVE in marked and not data["valve"]:
            self.add_error("valve", _("The valve is marked. Confirm that you have checked all of it."))
        if not (self.errors or data["arteries"] or data["valve"]):
            self.add_error("arteries", _("Confirm that you have checked the arteries, the valve or both."))

    def grades(self, *, arteries: bool, valve: bool) -> dict[str, Any]:
        sex = self.record.result["person"].get("sex", {}).get("value")
        return graded(self.scores, sex, arteries=arteries, valve=valve)

    def save(self, clinician: User) -> None:
        data, record = self.cleaned_data, self.record
        scores = self.grades(arteries=data["arteries"], valve=data["valve"])
        with transaction.atomic():
            # First, so that two clinicians take turns, and the record follows the marking that is last.
            Record.objects.filter(pk=record.pk).update(
                band=scores["band"], inputs=record.inputs | {"scores": scores}
            )
            marking = Marking.objects.create(
                record=record,
                clinician=clinician,
                clinician_name=str(clinician),
                marks=data["marks"],
                scores=scores,
            )
            Record.objects.filter(pk=record.pk).update(reviewed_at=marking.created_at)
            log_access(clinician, record.patient_id, Action.REVIEWED, record.pk)
        notify(record.patient.email, gettext("Something new is ready for you"))


def _is_runs(runs: Any) -> bool:
    return isinstance(runs, list) and all(
        isinstance(run, list)
        and len(run) == 2
        and all(type(each) is int and 0 <= each < 2**31 for each in run)
        for run in runs
    )
