"""The plan in a patient's words, for their home page and their PDF."""

from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.wording import say
from ml.band import Band
from ml.inputs.catalogue import QUANTITIES
from ml.plan.facts import Standing
from ml.plan.types import ConditionSummary, Reason, Step, Topic
from ml.wording import Message
from predictions.models import ClosedStep
from predictions.plan import scores
from predictions.plan.presenter import Cited, PlanPresenter, StepRow
from predictions.records.kinds import BAND_NAMES, kind_of

CLOSED_STEPS_SHOWN_FOR = timedelta(days=90)
TEST_RESULTS = ("lvef", "calcium_score")
TOPICS = {
    Topic.PREGNANCY: gettext_lazy("Your pregnancy"),
    Topic.BLOOD_PRESSURE: gettext_lazy("Your blood pressure"),
    Topic.PULSE: gettext_lazy("Your pulse"),
    Topic.CHEST_PAIN: gettext_lazy("Your chest pain"),
    Topic.BREATHLESSNESS: gettext_lazy("Being short of breath"),
    Topic.ECG: gettext_lazy("Your ECG"),
    Topic.FIBRILLATION: gettext_lazy("Your heart's rhythm"),
    Topic.HEART_MUSCLE: gettext_lazy("Your heart muscle"),
    Topic.VALVE: gettext_lazy("Your heart valve"),
    Topic.CORONARY: gettext_lazy("Your heart's arteries"),
    Topic.KNOWN_DISEASE: gettext_lazy("Your heart or artery disease"),
    Topic.KIDNEYS: gettext_lazy("Your kidneys"),
    Topic.BLOOD_SUGAR: gettext_lazy("Your blood sugar"),
    Topic.CHOLESTEROL: gettext_lazy("Your cholesterol"),
    Topic.SMOKING: gettext_lazy("Smoking"),
    Topic.WEIGHT: gettext_lazy("Your weight"),
    Topic.RISK: gettext_lazy("Your heart risk"),
    Topic.RECHECK: gettext_lazy("Your next heart check"),
}


@dataclass(frozen=True)
class RiskRow:
    label: str
    value: str
    source: Cited


@dataclass(frozen=True)
class ClosedRow:
    closed: ClosedStep
    topic: str


class PatientPlan(PlanPresenter):
    def reason_text(self, reason: Reason) -> Message:
        return reason.text

    def action_text(self, step: Step) -> Message:
        return step.action

    def condition_name(self, condition: ConditionSummary) -> Message:
        return condition.name

    def figures_on(self, condition: ConditionSummary) -> list[str]:
        """Only each test's caveats: its numbers are on its own page."""
        records = (self.records[each] for each in condition.record_ids if each in self.records)
        return [caveat for record in records for caveat in kind_of(record).caveats(record)]

    @property
    def next_step(self) -> StepRow | None:
        return self.steps[0] if self.steps else None

    @property
    def further_steps(self) -> list[StepRow]:
        return self.steps[1:]

    @property
    def has_check(self) -> bool:
        """Every heart check states smoking."""
        return "smoking" in self.plan.facts

    @property
    def has_readings(self) -> bool:
        return any(row.current for row in self.targets)

    @cached_property
    def test_results(self) -> list[Cited]:
        """The figures that a doctor will ask for, where the plan gives only words."""
        facts = (self.plan.facts[name] for name in TEST_RESULTS if name in self.plan.facts)
        return [
            Cited(
                f"{_(QUANTITIES[fact.name].label)}: {self.units.written(fact.name, fact.value)}.",
                links=[],
                unchecked=fact.standing == Standing.FOUND,
            )
            for fact in facts
        ]

    @property
    def band_names(self) -> list[tuple[Band, str]]:
        return [(band, str(name)) for band, name in BAND_NAMES.items()]

    @cached_property
    def band_reasons(self) -> list[Cited]:
        """Those that set the band, unless the next step shows them, and any other that no open step gives."""
        shown = self.next_step.reasons if self.next_step else []
        return [
            cited
            for reason, cited in zip(self.plan.reasons, self.reasons, strict=True)
            if cited in self.other_reasons or (self._sets_band(reason) and cited not in shown)
        ]

    @property
    def next_step_explains_band(self) -> bool:
        return bool(self.next_step and any(map(self._sets_band, self.next_step.step.reasons)))

    def _sets_band(self, reason: Reason) -> bool:
        return reason.band is not None and reason.band == self.plan.band

    @cached_property
    def closed_steps(self) -> list[ClosedRow]:
        """The latest closing of each topic that is still closed."""
        recent = ClosedStep.objects.filter(
            patient=self.patient_id, closed_at__gt=timezone.now() - CLOSED_STEPS_SHOWN_FOR
        ).exclude(topic__in=[step.key for step in self.plan.steps])
        latest = {closed.topic: closed for closed in recent.order_by("closed_at")}
        return [ClosedRow(closed, str(TOPICS[Topic(topic)])) for topic, closed in latest.items()]

    @cached_property
    def risks(self) -> list[RiskRow]:
        """Those that stand today, over ten years."""
        unused_headlines = set(scores.FIRST_EVENT_SCORES) - {scores.headline_of(self.plan)}
        rows = []
        for name, (label, _counts, source) in scores.PLAIN_NAMES.items():
            value = scores.value_of(self.plan, name)
            if value is not None and name not in unused_headlines:
                score = self.plan.scores[name]
                about = " ".join([str(source), *map(say, score.estimate.remarks)])
                rows.append(RiskRow(str(label), scores.percent(value), self.cite(about, score)))
        return rows

    @property
    def why_no_headline(self) -> str:
        if scores.headline_of(self.plan):
            return ""
        offered = [
            self.plan.scores[name].estimate for name in scores.FIRST_EVENT_SCORES if name in self.plan.scores
        ]
        nearest = next((estimate for estimate in offered if estimate.needs), offered[-1] if offered else None)
        return " ".join(map(say, nearest.remarks)) if nearest else ""

    @property
    def heart_age(self) -> str:
        """It compares the person with others, so it must not reassure against the plan."""
        years, age = scores.value_of(self.plan, "heart_age"), self.plan.facts.get("age")
        if years is None or age is None or not isinstance(age.value, float):
            return ""
        if years <= age.value and not self.plan.may_reassure:
            return ""
        return scores.heart_age_in_words(years)

    @property
    def calcium_percentile(self) -> list[Cited]:
        return self.cite_reasons(filter(None, [self.plan.calcium_percentile]))
