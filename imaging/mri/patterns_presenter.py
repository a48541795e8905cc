"""Which pattern an MRI looks like: by its measurements and, for a clinician, by its images alone."""

from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imaging.mri.measurements_presenter import MeasurementsPresenter, clinical_term
from imaging.mri.result import ActivationMap, ImageOpinion, MriResult
from ml.mri.findings import PatternScores, closest, fits_no_pattern, is_clearly_abnormal

CLEAR_MATCH = 0.6
CLOSE_SECOND = 20  # of 100

PATTERN_NAMES = {
    "normal": gettext_lazy("Normal heart"),
    "previous_infarction": gettext_lazy("Past heart attack"),
    "dilated_cardiomyopathy": gettext_lazy("Dilated cardiomyopathy"),
    "hypertrophic_cardiomyopathy": gettext_lazy("Hypertrophic cardiomyopathy"),
    "abnormal_right_ventricle": gettext_lazy("Enlarged or weak right ventricle"),
}
PATTERNS_IN_A_SENTENCE = {
    "normal": gettext_lazy("normal heart"),
    "previous_infarction": gettext_lazy("past heart attack"),
    "dilated_cardiomyopathy": gettext_lazy("dilated cardiomyopathy"),
    "hypertrophic_cardiomyopathy": gettext_lazy("hypertrophic cardiomyopathy"),
    "abnormal_right_ventricle": gettext_lazy("enlarged or weak right ventricle"),
}
MEANINGS = {
    "normal": gettext_lazy("The size, walls and pumping are like those of healthy hearts."),
    "previous_infarction": gettext_lazy(
        "In this pattern, part of the heart's wall moves less than the rest."
    ),
    "dilated_cardiomyopathy": gettext_lazy(
        "In this pattern, the heart's main pump is larger and weaker than usual."
    ),
    "hypertrophic_cardiomyopathy": gettext_lazy("In this pattern, the heart's muscle is thicker than usual."),
    "abnormal_right_ventricle": gettext_lazy(
        "In this pattern, the side that pumps blood to the lungs is large or weak."
    ),
}
PLACES = {
    "left_ventricle": gettext_lazy("Strongest on the left ventricle."),
    "right_ventricle": gettext_lazy("Strongest on the right ventricle."),
    "outside": gettext_lazy("Strongest outside the ventricles."),
    None: gettext_lazy("Nothing here spoke for this pattern."),
}


@dataclass(frozen=True)
class Match:
    name: str
    score: int
    pattern: str


@dataclass(frozen=True)
class ReasonRow:
    name: str
    term: str  # for a clinician
    value: str
    typical: str


@dataclass(frozen=True)
class PatternsPresenter:
    result: MriResult

    def verdict(self) -> str:
        result = self.result
        if not result.pattern:
            if result.rough:
                return _("Rough measurements, with no pattern.")
            return _("Too uncertain to name a pattern.") if self.rests_on_a_doubt() else _("No pattern fits.")
        line = (
            _("Closest pattern: %(name)s.")
            if self._is_clear()
            else _("Closest pattern: %(name)s (a weak match).")
        )
        return line % {"name": PATTERNS_IN_A_SENTENCE[result.pattern]}

    def explained_verdict(self) -> str:
        pattern = self.result.pattern
        return f"{self.verdict()} {MEANINGS[pattern]}" if pattern and self._is_clear() else self.verdict()

    def runner_up(self) -> str:
        close = [match.pattern for match in self.matches()[1:2] if match.score >= CLOSE_SECOND]
        return (
            _("The next closest is: %(name)s.") % {"name": PATTERNS_IN_A_SENTENCE[close[0]]} if close else ""
        )

    def rests_on_a_doubt(self) -> bool:
        """The other reason for which scores name no pattern."""
        scores = self.result.findings
        return scores is not None and not fits_no_pattern(scores, self.result.grades)

    def matches(self) -> list[Match]:
        """Without "normal" beside a clearly abnormal measurement, however low its score."""
        result = self.result
        if not (result.pattern and result.findings):
            return []
        left_out = "normal" if is_clearly_abnormal(result.grades) else None
        return _ranked({pattern: score for pattern, score in result.findings.items() if pattern != left_out})

    def reasons(self) -> list[ReasonRow]:
        measurements = MeasurementsPresenter(self.result)
        return [
            ReasonRow(
                name=_(self.result.quantities[reason.key].label),
                term=clinical_term(self.result, reason.key),
                value=measurements.with_doubt(reason.key),
                typical=measurements.with_unit(reason.key, reason.typical_normal),
            )
            for reason in self.result.reasons
        ]

    def _is_clear(self) -> bool:
        return bool(self.result.findings and max(self.result.findings.values()) >= CLEAR_MATCH)


@dataclass(frozen=True)
class ImageOpinionPresenter:
    result: MriResult
    opinion: ImageOpinion

    def pattern(self) -> str:
        return str(PATTERN_NAMES[closest(self.opinion.scores)])

    def measured_pattern(self) -> str | None:
        return self.result.pattern and str(PATTERN_NAMES[self.result.pattern])

    def agrees(self) -> bool:
        return closest(self.opinion.scores) == self.result.pattern

    def misses_abnormal(self) -> bool:
        return closest(self.opinion.scores) == "normal" and is_clearly_abnormal(self.result.grades)

    def matches(self) -> list[Match]:
        return _ranked(self.opinion.scores)

    def captioned_maps(self) -> list[tuple[ActivationMap, str]]:
        return [(each, str(PLACES[each.strongest_on])) for each in self.opinion.slices]


def _ranked(scores: PatternScores) -> list[Match]:
    """Best first, and never 100, which would read as certainty."""
    ranked = sorted(scores.items(), key=lambda pair: -pair[1])
    return [
        Match(str(PATTERN_NAMES[pattern]), min(99, round(100 * score)), pattern) for pattern, score in ranked
    ]
