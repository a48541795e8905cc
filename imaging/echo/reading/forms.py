from typing import Any

from django import forms
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _
from pydantic import ValidationError

from accounts.models import User
from accounts.wording import say
from imaging.echo.reading import tracings
from imaging.echo.reading.presenter import VIEW_NAMES, ReadingPresenter, disc_lines
from imaging.echo.reading.standing import signed_echo
from imaging.echo.reading.types import Corrections, Measured, ReadingResult, Traced
from imaging.echo.result import EchoResult
from imaging.models import ExamReading
from imaging.reading.signing import ReadingForm
from ml.echo.discs import measure
from ml.echo.reference import grade
from ml.refusal import Refusal
from ml.stored import as_json
from predictions.models import Record, State

UNREADABLE = _("The outlines could not be read. Go back to the automatic ones, and correct them again.")
REPLACED = _("You have picked other clips since you drew these outlines. Reload the page to see those.")
ONE_PHASE = _("%(view)s: end-diastole and end-systole are the same phase. Choose another for one of them.")
NO_OUTLINE = _("%(view)s: draw the ventricle's outline at both end-diastole and end-systole.")


class EchoReadingForm(ReadingForm):
    corrections = forms.CharField(widget=forms.HiddenInput, required=False)
    without_numbers = forms.BooleanField(
        label=_("Sign my conclusion alone, with no outlines or numbers"), required=False
    )

    field_order = ["conclusion", "without_numbers"]
    preview_template = "imaging/echo_preview.html"
    when_signed = _("Your reading has been signed, and the patient can see it.")
    when_stale = _(
        "This scan was signed or changed after you opened it, so nothing has been saved. Your work is still "
        "here. Look at what stands now: signing again replaces any reading."
    )

    def __init__(self, record: Record, data: Any = None, *, start: Corrections | None = None) -> None:
        """It starts from the signed outlines, unless others are given."""
        signed = signed_echo(record)
        start = start or (signed.corrections() if signed else None)
        initial = {
            "corrections": start.model_dump_json() if start else "",
            "conclusion": signed.reading.conclusion if signed else "",
            "without_numbers": not start,
        }
        super().__init__(record, data, initial=initial)
        self.fields["conclusion"].required = True
        if not self.has_outlines:
            self.fields["without_numbers"].widget = forms.HiddenInput()

    @property
    def has_outlines(self) -> bool:
        return bool(self["corrections"].value())

    def clean_corrections(self) -> Corrections | None:
        if self.fields["without_numbers"].to_python(self["without_numbers"].data):
            return None
        try:
            corrections = Corrections.model_validate_json(self.cleaned_data["corrections"])
        except ValidationError as error:
            raise forms.ValidationError(UNREADABLE) from error
        self.traced = self._traced(corrections)
        self.beats = self.traced.beats(corrections)
        for view, beat in self.beats.items():
            if beat.ed_frame == beat.es_frame or not (beat.ed and beat.es):
                problem = ONE_PHASE if beat.ed_frame == beat.es_frame else NO_OUTLINE
                raise forms.ValidationError(problem, params={"view": VIEW_NAMES[view]})
        try:
            measurements = measure(*self.beats.values())
        except Refusal as refusal:
            raise forms.ValidationError(say(refusal.message)) from refusal
        sex = EchoResult.model_validate(self.record.result).person.sex
        self.measured = Measured(
            measurements=measurements,
            grades=grade(measurements, sex.value if sex else None),
            model_version=self.traced.model_version,
            model_checksum=self.traced.model_checksum,
            terms=self.traced.terms,
        )
        return corrections

    def preview(self) -> dict[str, Any]:
        if problems := self.errors.get("corrections"):
            return {"problems": problems}
        if not self.cleaned_data["corrections"]:
            return {"problems": [gettext("You have chosen to sign your conclusion alone.")]}
        presenter = ReadingPresenter(self.measured)
        return {
            "presenter": presenter,
            "beside_automatic": presenter.rows_beside(self.traced.measurements),
            "warnings": (*self.traced.warnings, *self.measured.measurements.warnings),
            "discs": {view: disc_lines(beat) for view, beat in self.beats.items()},
            "terms": self.traced.terms,
        }

    def save(self, clinician: User) -> None:
        corrections = self.cleaned_data["corrections"]
        measured = self.measured if corrections else None
        reading = ExamReading(
            corrections=as_json(corrections, Corrections) if corrections else {},
            result=as_json(ReadingResult(measured=measured), ReadingResult),
        )
        self.sign(reading, clinician, measured.band if measured else None)
        if corrections:
            tracings.keep(self.record, corrections)

    def _traced(self, corrections: Corrections) -> Traced:
        """What the corrections were made to. They must be of its clips and frames."""
        tracing = self.record.echo_tracings.filter(pk=corrections.tracing, state=State.DONE).first()
        if not tracing:
            raise forms.ValidationError(REPLACED)
        traced, views = Traced.model_validate(tracing.result), corrections.views
        if {view: clip.number for view, clip in views.items()} != tracing.clips or any(
            max(clip.ed.frame, clip.es.frame) >= len(traced.views[view].outlines)
            for view, clip in views.items()
        ):
            raise forms.ValidationError(UNREADABLE)
        return traced
