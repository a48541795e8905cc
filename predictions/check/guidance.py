"""A stored check's band, the reasons for it, and what to do."""

from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext as _

from ml.band import Band
from ml.risk import banding
from ml.risk.assessment import Assessment
from predictions.check import advice, numbers
from predictions.check.result import CheckInputs
from predictions.models import Record
from predictions.records.kinds import BAND_NAMES

OLD_AGE = 75


class BandOnScale(NamedTuple):
    slug: str
    name: str
    current: bool


class Guidance:
    def __init__(self, record: Record, inputs: CheckInputs, assessment: Assessment) -> None:
        self.record, self.inputs, self.assessment = record, inputs, assessment
        self.reasons = assessment.reasons
        self.scored_by = next((rule for rule in banding.SCORED if rule in self.reasons), None)

    @property
    def applies(self) -> bool:
        """False for a child or in pregnancy, where no number is given at all."""
        return self.assessment.what_if is not None

    @cached_property
    def band(self) -> Band | None:
        """None where nothing gives one, and while the model might still raise it."""
        band = self.assessment.band
        settled = self.scored_by or band == Band.HIGH or not self.record.is_pending
        return band if settled else None

    @property
    def band_label(self) -> str:
        if self.band is None:
            return ""
        if self.scored_by or self.band == Band.HIGH:
            return str(BAND_NAMES[self.band])
        return _("At least %(band)s") % {"band": BAND_NAMES[self.band].lower()}

    @property
    def band_scale(self) -> list[BandOnScale]:
        return [BandOnScale(band.slug, str(BAND_NAMES[band]), band == self.band) for band in Band]

    @property
    def severe_blood_pressure(self) -> bool:
        return "severe_blood_pressure" in self.reasons

    @cached_property
    def _steps(self) -> list[tuple[str | Band, advice.Step]]:
        """Every step that applies, most urgent first."""
        applying: set[str | Band] = {*self.reasons, *self.assessment.flags}
        if self.scored_by:
            by_score = self.reasons[self.scored_by]
            with_age = by_score == Band.HIGH and self.inputs.age >= OLD_AGE and len(self.reasons) == 1
            applying.add("high_with_age" if with_age else by_score)
        elif self.applies and not self.record.is_pending:
            applying.add("no_score")
        if self.inputs.is_pregnant:
            applying -= advice.NOT_IN_PREGNANCY
        return sorted(
            (item for item in advice.STEPS.items() if item[0] in applying),
            key=lambda item: item[1].within_days,
        )

    @property
    def next_step(self) -> advice.Step | None:
        return self._steps[0][1] if self._steps else None

    @cached_property
    def also(self) -> list[str]:
        topics: dict[object, tuple[str | Band, advice.Step]] = {}
        for key, step in self._steps:
            topics.setdefault(step.topic or key, (key, step))
        later = [step.in_full for key, step in list(topics.values())[1:] if key not in advice.GENERAL]
        return later + [str(note) for flag, note in advice.NOTES.items() if flag in self.assessment.flags]

    @cached_property
    def why(self) -> list[str]:
        rules = sorted(self.reasons, key=lambda rule: -self.reasons[rule])
        if "severe_blood_pressure" in rules:
            rules.remove("high_blood_pressure")
        return [reason for rule in rules if (reason := self._because(rule))]

    def _because(self, rule: str) -> str:
        if rule == "thirty_year_risk":
            return advice.FLOORS[rule] % {"thirty_years": numbers.percent(self._score("prevent_ascvd_30y"))}
        if rule in advice.FLOORS:
            return str(advice.FLOORS[rule])
        band = self.reasons[rule]
        if band != self.band:
            return str(advice.OVER_THE_SCORE) if self.assessment.headline else ""
        if rule == "prevent" and self._score("prevent_ascvd_10y") < banding.PREVENT_ASCVD_CUTS[band]:
            return advice.BY_TOTAL_RISK % {"total": numbers.percent(self._score("prevent_cvd_10y"))}
        return advice.SCORES[rule] % {"band": BAND_NAMES[band].lower()}

    def _score(self, name: str) -> float:
        value = self.assessment.scores[name].value
        assert value is not None  # a rule that rests on it has fired
        return value
