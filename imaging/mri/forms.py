from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _
from pydantic import ValidationError

from accounts.models import User
from accounts.wording import say
from imaging.models import ExamReading
from imaging.mri.patterns_presenter import PATTERN_NAMES
from imaging.mri.presenter import MriPresenter
from imaging.mri.result import MriResult
from imaging.mri.standing import standing_mri, tracing_of
from imaging.reading.signing import ReadingForm
from ml.mri.corrections import Corrections, Unmeasurable
from ml.mri.findings import band_of, is_clearly_abnormal
from ml.stored import as_json
from predictions.models import Record

NO_PATTERN = "none"
UNREADABLE = _(
    "The corrections could not be read. Go back to the automatic outlines, and correct them again."
)
NO_IMPRESSION = _("Choose your overall impression.")


class MriReadingForm(ReadingForm):
    """The reader names the pattern, since the classifier's was for outlines that they may have changed."""

    corrections = forms.CharField(widget=forms.HiddenInput, error_messages={"required": UNREADABLE})
    impression = forms.ChoiceField(
        label=_("Overall impression"),
        help_text=_("It takes the place of the automatic pattern in the patient's plan."),
        choices=[("", ""), *PATTERN_NAMES.items(), (NO_PATTERN, _("None of these, or can't tell"))],
        error_messages={"required": NO_IMPRESSION, "invalid_choice": NO_IMPRESSION},
    )

    field_order = ["impression", "conclusion"]
    preview_template = "imaging/mri_preview.html"
    when_signed = _("Your reading has been signed. It counts in the plan, and the patient can see it.")
    when_stale = _(
        "This scan was signed after you opened it, so nothing has been saved. That reading is below, and the "
        "viewer still has your outlines. Signing again replaces it."
    )

    def __init__(self, record: Record, data: Any = None) -> None:
        standing = standing_mri(record)
        initial = {"corrections": standing.corrections().model_dump_json()}
        if standing.reading:
            initial["impression"] = standing.result.pattern or NO_PATTERN
            initial["conclusion"] = standing.reading.conclusion
        super().__init__(record, data, initial=initial)
        self.fields["conclusion"].required = True
        self.automatic = MriResult.model_validate(record.result)

    def clean_corrections(self) -> Corrections:
        # Only what reads outlines pays for the image libraries.
        from imaging.mri.remeasuring import remeasured

        try:
            corrections = Corrections.model_validate_json(self.cleaned_data["corrections"])
        except ValidationError as error:
            raise forms.ValidationError(UNREADABLE) from error
        try:
            self.result = remeasured(self.automatic, tracing_of(self.record, corrections))
        except Unmeasurable as why:
            raise forms.ValidationError(say(why.message)) from why
        return corrections

    def clean(self) -> None:
        super().clean()
        data = self.cleaned_data
        if (
            "corrections" in data
            and data.get("impression") == "normal"
            and is_clearly_abnormal(self.result.grades)
        ):
            why = _(
                "A measurement is clearly outside its range, so the heart can't be called normal. Choose “None "
                "of these”, and say in your conclusion why it is of no concern."
            )
            self.add_error("impression", why)

    def preview(self) -> dict[str, Any]:
        if problems := self.errors.get("corrections"):
            return {"problems": problems}
        presenter = MriPresenter(self.result)
        return {"presenter": presenter, "beside_automatic": presenter.rows_beside(self.automatic)}

    def save(self, clinician: User) -> None:
        impression = self.cleaned_data["impression"]
        pattern = None if impression == NO_PATTERN else impression
        result = self.result.model_copy(
            update={"pattern": pattern, "band": band_of(pattern, self.result.grades)}
        )
        corrections = as_json(self.cleaned_data["corrections"], Corrections)
        self.sign(
            ExamReading(corrections=corrections, result=as_json(result, MriResult)), clinician, result.band
        )
