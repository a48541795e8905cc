"""An MRI's result in words: for the patient, for the history, and for a clinician."""

from typing import TYPE_CHECKING, NamedTuple

from django.utils.safestring import SafeString
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imaging.models import ExamReading
from imaging.mri.bullseye_presenter import BullseyePresenter
from imaging.mri.curve import USUAL_BEAT_MS, curve
from imaging.mri.measurements_presenter import MeasurementsPresenter, Row
from imaging.mri.patterns_presenter import (
    PATTERNS_IN_A_SENTENCE,
    ImageOpinionPresenter,
    PatternsPresenter,
)
from imaging.mri.result import ImageOpinion, MriResult
from imaging.reading.advice import Advice
from ml.band import Band
from ml.mri.quantities import Measure
from predictions.records.kinds import Condition

if TYPE_CHECKING:
    from django_stubs_ext import StrOrPromise


class SliceRow(NamedTuple):
    """Of the table in which a reader includes and excludes slices."""

    name: "StrOrPromise"
    ventricle: str
    phase: str


SERIOUS = {
    Measure.LV_EF: gettext_lazy(
        "The heart's main pump (the left ventricle) pushes out %(value)s of its blood with each beat. "
        "That is much less than usual."
    ),
    Measure.RV_EF: gettext_lazy(
        "The side that pumps to the lungs (the right ventricle) pushes out %(value)s of its blood with each "
        "beat. That is less than usual."
    ),
    Measure.MAX_WALL: gettext_lazy(
        "The heart's wall is %(value)s at its thickest. That is thicker than usual."
    ),
}
ADVICE = {
    Band.HIGH: Advice(
        gettext_lazy("See a doctor soon"),
        gettext_lazy("A doctor should look at this scan soon"),
        gettext_lazy("See your doctor within a week, and show them this page."),
        gettext_lazy("Markedly abnormal"),
    ),
    Band.RAISED: Advice(
        gettext_lazy("See a doctor"),
        gettext_lazy("This scan shows something to talk over with a doctor"),
        gettext_lazy("See your doctor within a month, and show them this page."),
        gettext_lazy("Abnormal"),
    ),
    Band.BORDERLINE: Advice(
        gettext_lazy("Ask at your next visit"),
        gettext_lazy("This scan is worth a word with your doctor"),
        gettext_lazy("Show this page to your doctor at your next visit."),
        gettext_lazy("Borderline"),
    ),
    Band.LOW: Advice(
        gettext_lazy("Nothing stands out"),
        gettext_lazy("Nothing stands out in what we measured"),
        gettext_lazy("Still ask for the hospital's own report, and see a doctor about any symptoms."),
        gettext_lazy("No abnormality flagged"),
    ),
}


class MriPresenter:
    slice_rows = (
        SliceRow(gettext_lazy("LV ED"), "lv", "ed"),
        SliceRow(gettext_lazy("LV ES"), "lv", "es"),
        SliceRow(gettext_lazy("RV ED"), "rv", "ed"),
        SliceRow(gettext_lazy("RV ES"), "rv", "es"),
    )

    def __init__(self, result: MriResult, reading: ExamReading | None = None) -> None:
        """`reading` is the one that gave the result, unless that is automatic."""
        self.result, self.reading = result, reading
        self.measurements = MeasurementsPresenter(result)
        self.patterns = PatternsPresenter(result)
        self.bullseye = result.bullseye and BullseyePresenter(result.bullseye)

    def advice(self) -> Advice:
        advice = ADVICE[self.result.band]
        if self.result.rough and self.result.band == Band.BORDERLINE:
            return advice._replace(headline=_("We could measure this scan only roughly"))
        if self.reading and self.result.band == Band.HIGH:
            return advice._replace(headline=_("This scan shows something to see a doctor about soon"))
        return advice

    def points(self) -> list[str]:
        """Why the headline says what it does."""
        result, value_of = self.result, self.measurements.value_of
        points = [line % {"value": value_of(key)} for key, line in SERIOUS.items() if self._is_serious(key)]
        if any(grade.mildly_reduced for grade in result.grades.values()):
            points.append(_("The ejection fraction is under 50%. That can be healthy, but it needs a check."))
        bands = {grade.band for grade in result.grades.values()}
        if Band.RAISED in bands:
            points.append(
                _("At least one measurement is well outside its usual range. They are marked below.")
            )
        elif Band.BORDERLINE in bands:
            points.append(_("At least one measurement is outside its usual range. They are marked below."))
        elif not points and not result.uncertain:
            points.append(_("Every measurement that has a usual range is within it."))
        if result.uncertain:
            points.append(_("Some measurements are too uncertain to compare with their usual range."))
        if Measure.BODY_SURFACE not in result.measurements:
            points.append(
                _("We could not check the heart's size against a range, without height and weight.")
            )
        if result.rough:
            points.append(_("This scan has less detail than we need, so its numbers are only rough."))
        if self.reading:
            points.append(self.verdict())
        elif result.pattern:
            points.append(self.patterns.explained_verdict())
        return points

    def verdict(self) -> str:
        """A signed result's pattern is its reader's, and never the classifier's."""
        if not self.reading:
            return self.patterns.verdict()
        if not self.result.pattern:
            return _("Signed by a clinician, who names no pattern.")
        name = PATTERNS_IN_A_SENTENCE[self.result.pattern]
        return _("Signed by a clinician, whose impression is: %(name)s.") % {"name": name}

    def summary(self) -> str:
        value_of = self.measurements.value_of
        parts = [_("Ejection fraction %(value)s.") % {"value": value_of(Measure.LV_EF)}]
        if self._is_serious(Measure.MAX_WALL):
            parts.append(_("Thickest wall %(value)s.") % {"value": value_of(Measure.MAX_WALL)})
        if self._is_serious(Measure.RV_EF):
            parts.append(_("Right ventricle's %(value)s.") % {"value": value_of(Measure.RV_EF)})
        return " ".join([*parts, self.verdict()])

    def _is_serious(self, measure: Measure) -> bool:
        return measure in self.result.grades and self.result.grades[measure].serious

    def evidence(self) -> dict[Condition, str]:
        """A scan that gave no pattern says nothing about infarction, which then stays "not assessed"."""
        verdict, value_of = self.verdict(), self.measurements.with_doubt
        numbers = _("LV ejection fraction %(lv)s, RV %(rv)s, thickest wall %(wall)s.") % {
            "lv": value_of(Measure.LV_EF),
            "rv": value_of(Measure.RV_EF),
            "wall": value_of(Measure.MAX_WALL),
        }
        found = {Condition.CARDIOMYOPATHY: f"{numbers} {verdict}"}
        if self.result.pattern == "previous_infarction":
            found[Condition.INFARCTION] = f"{verdict} {_('Cine images do not show scar.')}"
        elif self.result.pattern and self.reading:
            found[Condition.INFARCTION] = _(
                "Previous infarction is not the reader's impression. Cine images do not exclude an infarct."
            )
        elif self.result.pattern:
            found[Condition.INFARCTION] = _(
                "Previous infarction is not the closest pattern. Cine images do not exclude an infarct."
            )
        return found

    def brief(self) -> str:
        """The numbers that a reader watches while they correct."""
        value_of = self.measurements.value_of
        return _("LVEF %(ef)s · EDV %(edv)s · ESV %(esv)s · RVEF %(rv)s") % {
            "ef": value_of(Measure.LV_EF),
            "edv": value_of(Measure.LV_EDV),
            "esv": value_of(Measure.LV_ESV),
            "rv": value_of(Measure.RV_EF),
        }

    def rows_beside(self, other: MriResult) -> list[tuple[Row, Row]]:
        tables = zip(self.measurements.tables(), MeasurementsPresenter(other).tables(), strict=True)
        return [pair for ours, theirs in tables for pair in zip(ours.rows, theirs.rows, strict=True)]

    def image_opinion(self) -> ImageOpinionPresenter | None:
        opinion = self.result.image_opinion
        return ImageOpinionPresenter(self.result, opinion) if isinstance(opinion, ImageOpinion) else None

    def curve(self) -> SafeString:
        return curve(self.result.beat)

    def frames(self) -> list[tuple[int, int]]:
        """The left and the right ventricle's volume in each."""
        beat = self.result.beat
        return [(round(lv), round(rv)) for lv, rv in zip(beat.lv_ml, beat.rv_ml, strict=True)]

    def frame_ms(self) -> int:
        times, phases = self.result.beat.times_ms, len(self.result.beat.lv_ml)
        return max(1, round((times[-1] - times[0]) / (phases - 1) if times else USUAL_BEAT_MS / phases))
