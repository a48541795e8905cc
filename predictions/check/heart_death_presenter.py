"""What goes with our model's estimate of heart death, in words."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from ml.band import Band
from ml.risk.assessment import ExplainedEstimate
from ml.risk.heart_death import ROUGH_FROM_AGE
from predictions.check import effects_presenter, labels
from predictions.check.effects_presenter import Effects
from predictions.check.result import CheckInputs
from predictions.plan.scores import heart_age_in_words, percent

CLOSE_RATIO = 1.2


@dataclass(frozen=True)
class HeartDeathPresenter:
    estimate: ExplainedEstimate
    inputs: CheckInputs
    bmi: float
    band: Band | None
    ask_may_reassure: Callable[[], bool]  # it reads the plan, which lists of checks need not

    @property
    def interval(self) -> str:
        low, high = map(percent, self.estimate.interval)
        if low == high:
            return ""
        words = _("No estimate is exact. For people like you, it could be from %(low)s to %(high)s.")
        return words % {"low": low, "high": high}

    @cached_property
    def _may_reassure(self) -> bool:
        return self.ask_may_reassure()

    @property
    def _peers(self) -> dict[str, str]:
        age = int(self.inputs.age)
        group = _("men aged %(age)s") if self.inputs.sex == "male" else _("women aged %(age)s")
        group %= {"age": age if age < ROUGH_FROM_AGE else _("80 or over")}
        return {"group": group, "average": percent(self.estimate.peers)}

    @property
    def beside_peers(self) -> str:
        own, average = self.estimate.value, self.estimate.peers
        is_close = percent(own) == percent(average) or 1 / CLOSE_RATIO <= own / average <= CLOSE_RATIO
        if own > average and not is_close:
            words = _("That is higher than the average for US %(group)s, which is %(average)s.") % self._peers
            if self.band == Band.LOW:
                words += " " + _("Your band is still low, because the chance itself is small.")
            return words
        # The average includes people who are very ill, so beside any other band it would only mislead.
        if self.band != Band.LOW or not self._may_reassure:
            return _(
                "This one number leaves out much that matters, so it is no reason to put off your next step."
            )
        if is_close:
            return _("That is close to the average for US %(group)s, which is %(average)s.") % self._peers
        return _("That is lower than the average for US %(group)s, which is %(average)s.") % self._peers

    @property
    def shows_heart_age(self) -> bool:
        """One that is no more than the person's age is a comparison that reassures."""
        years = self.estimate.heart_age
        return years is not None and (years > self.inputs.age or self._may_reassure)

    @property
    def for_clinician(self) -> str:
        """The figures behind both comparisons, whether or not the page makes them."""
        words = _("Mean risk of heart death for US %(group)s: %(average)s.") % self._peers
        return f"{words} {_('Heart age')}: {self.heart_age}." if self.heart_age else words

    @property
    def clinical_ranges(self) -> str:
        low, high = map(percent, self.estimate.interval)
        words = _("Interval of our model's estimate: %(low)s to %(high)s.") % {"low": low, "high": high}
        if found := self.estimate.sharpest:
            usual = _("With a usual result of %(test)s, it would be %(low)s to %(high)s.")
            words += " " + usual % {
                "test": labels.TESTS[found.test],
                "low": percent(found.low),
                "high": percent(found.high),
            }
        return words

    @property
    def heart_age(self) -> str | None:
        years = self.estimate.heart_age
        return None if years is None else heart_age_in_words(years)

    @cached_property
    def effects(self) -> Effects:
        return effects_presenter.effects(self.estimate.effects, self.inputs, self.bmi)

    @property
    def sharpest(self) -> str:
        if not (found := self.estimate.sharpest):
            return _("You gave every measurement that our model uses.")
        low, high = percent(found.low), percent(found.high)
        if low == high:
            return _("None of the measurements that you left out is likely to change this estimate.")
        words = _("The measurement that would tell our model most is %(test)s.")
        words %= {"test": labels.TESTS[found.test]}
        # The range is of results that are usual for the age and sex. Someone ill may well fall outside it.
        if found.low <= self.estimate.value <= found.high:
            usual = _("A usual result would put your estimate between %(low)s and %(high)s.")
            words += " " + usual % {"low": low, "high": high}
        return words
