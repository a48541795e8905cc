"""A work-up's values and result, in words."""

import math
from dataclasses import dataclass

from django.utils.translation import gettext as _

from accounts.wording import local_figures
from ml.tabular.workup.assessment import CoronaryAssessment
from ml.tabular.workup.inputs import INPUTS, TESTS
from predictions.check import answers_presenter
from predictions.check.answers_presenter import AnswerRow, answer_in_words
from predictions.check.effects_presenter import Effect
from predictions.check.numbers import out_of_100
from predictions.workup.result import WorkupInputs

NOTABLE_ODDS_RATIO = 1.1
FULL_BAR_ODDS_RATIO = 4


def value_rows(inputs: WorkupInputs) -> list[AnswerRow]:
    return [answers_presenter.row(name, inputs) for name in INPUTS]


@dataclass(frozen=True)
class WorkupPresenter:
    inputs: WorkupInputs
    assessment: CoronaryAssessment

    @property
    def chance(self) -> str:
        """In whole numbers, and never certain: 900 people cannot support more."""
        probability = self.assessment.probability
        if probability > 0.95:
            return _("over 95%")
        return _("under 5%") if probability < 0.05 else local_figures(f"{probability:.0%}")

    @property
    def summary(self) -> str:
        words = _("Chance of significant coronary disease, if referred with suspected disease: %(chance)s.")
        return words % {"chance": self.chance}

    @property
    def affected(self) -> int:
        return min(max(out_of_100(self.assessment.probability), 1), 99)

    @property
    def effects(self) -> list[Effect]:
        ratios = sorted(self.assessment.odds_ratios.items(), key=lambda pair: -abs(math.log(pair[1])))
        return [
            self._effect(name, ratio) for name, ratio in ratios if max(ratio, 1 / ratio) >= NOTABLE_ODDS_RATIO
        ]

    @property
    def unknown(self) -> list[str]:
        return [_(INPUTS[name].label) for name in TESTS if name not in self.inputs.answers]

    def _effect(self, name: str, ratio: float) -> Effect:
        words = (
            _("%(value)s: raises the odds, × %(ratio)s")
            if ratio > 1
            else _("%(value)s: lowers the odds, × %(ratio)s")
        )
        words %= {"value": answer_in_words(name, self.inputs), "ratio": local_figures(f"{ratio:.1f}")}
        return Effect(_(INPUTS[name].label), words, min(max(math.log(ratio, FULL_BAR_ODDS_RATIO), -1), 1))
