"""What goes with our model's estimate of heart death, in words."""

from dataclasses import dataclass
from functools import cached_property

from django.utils.translation import gettext as _

from ml.band import Band
from ml.risk.assessment import ExplainedEstimate
from ml.risk.heart_death import ROUGH_FROM_AGE
from ml.tabular.risk_model import OLDEST, YOUNGEST
from predictions.check import effects_presenter, labels, numbers
from predictions.check.effects_presenter import Effects
from predictions.check.result import CheckInputs


@dataclass(frozen=True)
class HeartDeathPresenter:
    estimate: ExplainedEstimate
    inputs: CheckInputs
    bmi: float
    band: Band | None

    @property
    def interval(self) -> str:
        low, high = map(numbers.percent, self.estimate.interval)
        if low == high:
            return ""
        words = _("No estimate is exact. For people like you, it could be from %(low)s to %(high)s.")
        return words % {"low": low, "high": high}

    @property
    def beside_peers(self) -> str:
        own, average = self.estimate.value, self.estimate.peers
        if numbers.percent(own) == numbers.percent(average) or 1 / 1.2 <= own / average <= 1.2:
            sentence = _("That is close to the average for US %(group)s, which is %(average)s.")
        elif own > average:
            sentence = _("That is higher than the average for US %(group)s, which is %(average)s.")
        else:
            sentence = _("That is lower than the average for US %(group)s, which is %(average)s.")
        age = int(self.inputs.age)
        group = _("men aged %(age)s") if self.inputs.sex == "male" else _("women aged %(age)s")
        group %= {"age": age if age < ROUGH_FROM_AGE else _("80 or over")}
        words = sentence % {"group": group, "average": numbers.percent(average)}
        if own <= average * 1.2 and self.band != Band.LOW:
            words += " " + _("The average includes people who are very ill, so your next step still matters.")
        return words

    @property
    def heart_age(self) -> str | None:
        years = self.estimate.heart_age
        if years is None:
            return None
        if years < YOUNGEST:
            return _("Under %(age)s") % {"age": YOUNGEST}
        return _("Over %(age)s") % {"age": OLDEST} if years > OLDEST else str(years)

    @cached_property
    def effects(self) -> Effects:
        return effects_presenter.effects(self.estimate.effects, self.inputs, self.bmi)

    @property
    def sharpest(self) -> str:
        if not (found := self.estimate.sharpest):
            return _("You gave every measurement that our model uses.")
        low, high = numbers.percent(found.low), numbers.percent(found.high)
        if low == high:
            return _("None of the measurements that you left out is likely to change this estimate.")
        words = _("The measurement that would tell our model most is %(test)s.")
        words %= {"test": labels.TESTS[found.test]}
        # The range is of results that are usual for the age and sex. Someone ill may well fall outside it.
        if found.low <= self.estimate.value <= found.high:
            usual = _("A usual result would put your estimate between %(low)s and %(high)s.")
            words += " " + usual % {"low": low, "high": high}
        return words
