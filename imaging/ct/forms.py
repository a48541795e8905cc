import json
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext_lazy as _
from pydantic import TypeAdapter, ValidationError

from accounts.models import User
from accounts.wording import say
from imaging.ct import markings
from imaging.ct.presenter import CtPresenter
from imaging.ct.result import CtResult
from imaging.models import Marking
from imaging.reading.signing import ReadingForm
from ml.ct import agatston
from ml.ct.grades import CalciumScores, allowing_for, graded
from ml.refusal import Refusal
from ml.stored import as_json
from predictions.files import file_store
from predictions.models import Record

MARKS = TypeAdapter(agatston.Marks)
UNREADABLE = _("The marks could not be read. Reload the page and mark the scan again.")


class MarkingForm(ReadingForm):
    """A part that is not checked keeps the marks, and so the score, of the latest marking."""

    marks = forms.CharField(widget=forms.HiddenInput, error_messages={"required": UNREADABLE})
    arteries = forms.BooleanField(
        label=_("I have checked all four coronary arteries, and the scan covers them"), required=False
    )
    valve = forms.BooleanField(label=_("I have checked the aortic valve"), required=False)

    field_order = ["arteries", "valve", "conclusion"]
    preview_template = "imaging/ct_preview.html"
    when_signed = _("The scores have been saved, and the patient can see them.")
    when_stale = _(
        "This scan was marked after you opened it, so nothing has been saved. Its scores are below, and the viewer "
        "still has your marks. Saving again replaces the score of each part that you say you have checked."
    )

    def __init__(self, record: Record, data: QueryDict | dict[str, str] | None = None) -> None:
        self.latest = next(iter(markings.newest_first(record)), None)
        super().__init__(record, data, initial=_as_entered(self.latest) if self.latest else None)
        self.site_scores: dict[agatston.Site, agatston.Score] = {}
        self.result = CtResult.model_validate(record.result)
        if "short" in self.result.caveats:
            self.fields["arteries"].label = _(
                "I have checked the coronary arteries, as far as the scan shows them"
            )

    def clean_marks(self) -> agatston.Marks:
        try:
            marks = MARKS.validate_json(self.cleaned_data["marks"])
        except ValidationError as error:
            raise forms.ValidationError(UNREADABLE) from error
        self._score(marks)
        return marks

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        earlier = MARKS.validate_python(self.latest.marks) if self.latest else {}
        changed = {site for site, runs in data.get("marks", {}).items() if runs and runs != earlier.get(site)}
        arteries, valve = data["arteries"], data["valve"]
        if changed - {agatston.VALVE} and not arteries:
            self.add_error("arteries", _("An artery is marked. Confirm that you have checked all four."))
        if agatston.VALVE in changed and not valve:
            self.add_error("valve", _("The valve is marked. Confirm that you have checked all of it."))
        if not (self.errors or arteries or valve):
            self.add_error("arteries", _("Confirm that you have checked the arteries, the valve or both."))
        kept = {
            site: runs
            for site, runs in earlier.items()
            if not (valve if site == agatston.VALVE else arteries)
        }
        if kept and not self.errors:
            data["marks"] |= kept
            self._score(data["marks"])

    def scores(self, *, arteries: bool, valve: bool) -> CalciumScores:
        sex = self.result.person.sex
        scores = graded(self.site_scores, sex.value if sex else None, arteries=arteries, valve=valve)
        return allowing_for(scores, self.result.caveats)

    def preview(self) -> dict[str, Any]:
        if problems := self.errors.get("marks"):
            return {"problems": problems}
        return {"presenter": CtPresenter(self.scores(arteries=True, valve=True))}

    def save(self, clinician: User) -> None:
        checked = {
            part: self.cleaned_data[part] or self.initial.get(part, False) for part in ("arteries", "valve")
        }
        scores = self.scores(**checked)
        marking = Marking(marks=self.cleaned_data["marks"], scores=as_json(scores, CalciumScores))
        self.sign(marking, clinician, scores.band)

    def _score(self, marks: agatston.Marks) -> None:
        with file_store.read(self.record.study.masks) as file:
            candidates = agatston.Candidates.from_npz(file)
        try:
            self.site_scores = agatston.scores(candidates, marks)
        except Refusal as refusal:
            raise forms.ValidationError(say(refusal.message)) from refusal


def _as_entered(marking: Marking) -> dict[str, Any]:
    scores = markings.scores_of(marking)
    return {
        "marks": json.dumps(marking.marks),
        "arteries": bool(scores.coronary),
        "valve": bool(scores.valve),
        "conclusion": marking.conclusion,
    }
