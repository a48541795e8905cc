"""Second opinions in words."""

from dataclasses import dataclass

from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from ml.inputs.catalogue import QUANTITIES
from ml.tabular import fuzzy
from ml.tabular.opinions import Premise, SecondOpinion, Validation, disagree_widely
from predictions.models import SecondOpinions
from predictions.plan.scores import percent

CLEAR_RESEMBLANCE = 1.5  # times the group's usual share
NO_AND_YES = {
    "diabetes": (gettext_noop("no diabetes"), gettext_noop("diabetes")),
    "irregular_pulse": (gettext_noop("an even pulse"), gettext_noop("an uneven pulse")),
    "smoking": (gettext_noop("not smoking now"), gettext_noop("smoking now")),
    "short_of_breath": (gettext_noop("not short of breath"), gettext_noop("short of breath")),
}
MEASURED = {
    "total_cholesterol": gettext_noop("cholesterol"),
    "systolic_bp": gettext_noop("systolic pressure"),
    "age": gettext_noop("age"),
}
MEANINGS = (
    gettext_noop("none of the diagnoses below"),
    gettext_noop("angina or coronary disease"),
    gettext_noop("a past heart attack or heart failure"),
)


@dataclass(frozen=True)
class EstimateRow:
    percent: str
    validation: Validation


@dataclass(frozen=True)
class StageRow:
    name: str
    meaning: str
    share: float
    usual: float


@dataclass(frozen=True)
class RuleRow:
    premises: str
    stage: str
    strength: float


@dataclass(frozen=True)
class OpinionsPresenter:
    opinion: SecondOpinion
    served_risk: float  # the estimate that the patient was shown

    @property
    def served(self) -> str:
        return percent(self.served_risk)

    @property
    def estimates(self) -> list[EstimateRow]:
        return [
            EstimateRow(percent(risk), self.opinion.validation[name])
            for name, risk in self.opinion.heart_death.items()
        ]

    @property
    def disagree(self) -> bool:
        return disagree_widely([self.served_risk, *self.opinion.heart_death.values()])

    @property
    def resembles(self) -> str:
        return _(fuzzy.STAGES[self.opinion.stage.resembles])

    @property
    def is_clear(self) -> bool:
        stage = self.opinion.stage
        closest = stage.resembles
        return closest == 0 or stage.shares[closest] >= CLEAR_RESEMBLANCE * stage.usual_shares[closest]

    @property
    def stages(self) -> list[StageRow]:
        stage = self.opinion.stage
        return [
            StageRow(_(name), _(meaning), share, usual)
            for name, meaning, share, usual in zip(
                fuzzy.STAGES, MEANINGS, stage.shares, stage.usual_shares, strict=True
            )
        ]

    @property
    def rules(self) -> list[RuleRow]:
        return [
            RuleRow(", ".join(map(_in_words, rule.premises)), _(fuzzy.STAGES[rule.then]), rule.strength)
            for rule in self.opinion.stage.rules
        ]


@dataclass(frozen=True)
class Panel:
    job: SecondOpinions
    opinions: OpinionsPresenter | None  # None until the job is done


def _in_words(premise: Premise) -> str:
    name, level = premise.input, premise.level
    if name in NO_AND_YES:
        return _(NO_AND_YES[name][level])
    text = {
        0: _("%(what)s near %(value).0f %(unit)s or under"),
        premise.levels - 1: _("%(what)s near %(value).0f %(unit)s or over"),
    }.get(level, _("%(what)s near %(value).0f %(unit)s"))
    return text % {
        "what": _(MEASURED[name]),
        "value": premise.peak,
        "unit": _(QUANTITIES[name].units[0].label),
    }
