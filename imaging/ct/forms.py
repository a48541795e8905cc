import json
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from pydantic import TypeAdapter, ValidationError

from accounts.models import User
from imaging.ct import markings
from imaging.ct.result import CtResult
from imaging.models import Marking
from ml.ct import agatston
from ml.ct.grades import CalciumScores, graded
from ml.refusal import Refusal
from predictions.files import file_store
from predictions.models import Record

MARKS = TypeAdapter(agatston.Marks)
UNREADABLE = _("The marks could not be read. Reload the page and mark the scan again.")


class MarkingForm(forms.Form):
    marks = forms.CharField(widget=forms.HiddenInput, error_messages={"required": UNREADABLE})
    arteries = forms.BooleanField(
        label=_("I have checked all four coronary arteries, and the scan covers them"), required=False
    )
    valve = forms.BooleanField(label=_("I have checked the aortic valve"), required=False)

    def __init__(
        self,
        record: Record,
        data: QueryDict | dict[str, str] | None = None,
        *,
        amending: Marking | None = None,
    ) -> None:
        super().__init__(data, initial=_as_entered(amending) if amending else None)
        self.record = record
        self.site_scores: dict[agatston.Site, agatston.Score] = {}

    def clean_marks(self) -> agatston.Marks:
        try:
            marks = MARKS.validate_json(self.cleaned_data["marks"])
        except ValidationError as error:
            raise forms.ValidationError(UNREADABLE) from error
        with file_store.read(self.record.study.masks) as file:
            candidates = agatston.Candidates.from_npz(file)
        try:
            self.site_scores = agatston.scores(candidates, marks)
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

    def scores(self, *, arteries: bool, valve: bool) -> CalciumScores:
        sex = CtResult.model_validate(self.record.result).person.sex
        return graded(self.site_scores, sex.value if sex else None, arteries=arteries, valve=valve)

    def save(self, clinician: User) -> None:
        data = self.cleaned_data
        scores = self.scores(arteries=data["arteries"], valve=data["valve"])
        markings.add_marking(self.record, clinician, data["marks"], scores)


def _as_entered(marking: Marking) -> dict[str, Any]:
    scores = markings.scores_of(marking)
    return {
        "marks": json.dumps(marking.marks),
        "arteries": bool(scores.coronary),
        "valve": bool(scores.valve),
    }
