"""A stored check's band, the reasons for it, and what to do."""

from collections.abc import Iterable
from functools import cached_property
from typing import NamedTuple

from django.utils.translation import gettext as _

from accounts.wording import say
from ml.band import Band
from ml.plan.rules.rule import FORTNIGHT, TODAY
from ml.plan.rules.vital_signs import has_severe_blood_pressure
from ml.plan.single_check import AdvisedStep, CheckResult
from ml.wording import Message
from predictions.check.result import CheckInputs
from predictions.models import Record
from predictions.plan.presenter import band_words
from predictions.records.kinds import BAND_NAMES


class BandOnScale(NamedTuple):
    slug: str
    name: str
    current: bool


class StepInWords(NamedTuple):
    action: str
    deadline: str
    detail: str
    is_emergency: bool

    @property
    def heading(self) -> str:
        is_said = self.deadline.casefold() in self.action.casefold()
        return self.action if is_said else f"{self.action}. {self.deadline}"

    @property
    def in_full(self) -> str:
        return f"{self.heading}. {self.detail}"


class Guidance:
    def __init__(self, record: Record, inputs: CheckInputs, assessment: CheckResult) -> None:
        self.record, self.inputs, self.assessment = record, inputs, assessment
        self.advice = assessment.advice

    @property
    def applies(self) -> bool:
        """False for a child or in pregnancy, where no number is given at all."""
        return self.assessment.what_if is not None

    @property
    def _awaits_score(self) -> bool:
        """No guideline score applies, and our model has yet to stand in."""
        return self.record.is_pending and (self.advice.band is None or self.advice.band_is_at_least)

    @property
    def band(self) -> Band | None:
        return None if self._awaits_score else self.advice.band

    @property
    def band_label(self) -> str:
        return band_words(self.band, self.advice.band_is_at_least)

    def since_step(self, band_before: Band | None) -> str:
        """What an optional step's answers did."""
        if band_before is None or self.band is None:
            return ""
        if band_before == self.band:
            return _("Your added answers are counted, and your band is the same.")
        bands = {"before": BAND_NAMES[band_before], "now": BAND_NAMES[self.band]}
        return _("Your added answers moved your band from %(before)s to %(now)s.") % bands

    @property
    def calls_for_care_today(self) -> bool:
        return any(step.within_days == TODAY for step in self.advice.steps)

    @property
    def further_steps(self) -> list[StepInWords]:
        return self._steps[1:]

    @property
    def has_further_step_soon(self) -> bool:
        """Then the further steps are not folded away. Beside today's step, only another of today is soon."""
        soon = TODAY if self.calls_for_care_today else FORTNIGHT
        return any(step.within_days <= soon for step in self.advice.steps[1:])

    @property
    def band_scale(self) -> list[BandOnScale]:
        return [BandOnScale(band.slug, str(BAND_NAMES[band]), band == self.band) for band in Band]

    @property
    def severe_blood_pressure(self) -> bool:
        return bool(has_severe_blood_pressure(self.inputs.person)[0])

    @cached_property
    def _steps(self) -> list[StepInWords]:
        return [_in_words(step) for step in self.advice.steps if not (step.is_recheck and self._awaits_score)]

    @property
    def next_step(self) -> StepInWords | None:
        return self._steps[0] if self._steps else None

    @cached_property
    def also(self) -> list[str]:
        return [step.in_full for step in self.further_steps] + self.notes

    @cached_property
    def notes(self) -> list[str]:
        lines = _sentences(self.advice.notes)
        if enhancers := _sentences(self.advice.risk_enhancers):
            lines.append(
                " ".join([_("These can add to your risk, so tell your doctor about them:"), *enhancers])
            )
        return lines

    @cached_property
    def why(self) -> list[str]:
        return _sentences(self.advice.reasons)

    @property
    def calcium_percentile(self) -> str:
        return say(self.advice.calcium_percentile) if self.advice.calcium_percentile else ""


def _sentences(messages: Iterable[Message]) -> list[str]:
    return [say(message) for message in messages]


def _in_words(step: AdvisedStep) -> StepInWords:
    deadline = say(step.deadline) if step.deadline else ""
    return StepInWords(say(step.action), deadline, " ".join(_sentences(step.explanation)), step.is_emergency)
