"""The plan in a clinician's words, with what guidelines say about medicines."""

from dataclasses import dataclass
from functools import cached_property

from django.db.models import prefetch_related_objects
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from accounts.wording import say
from ml.plan.facts import BLOOD_PRESSURE
from ml.plan.types import ConditionSummary, MedicineAdvice, Reason, Step, Verdict
from ml.wording import Message
from predictions.models import State
from predictions.plan import scores
from predictions.plan.presenter import Cited, PlanPresenter, TargetRow
from predictions.records.kinds import Condition, kind_of, prefetched
from predictions.records.verdicts import verdicts_of

VERDICTS = {
    Verdict.RECOMMENDED: gettext_lazy("Recommended"),
    Verdict.CONSIDER: gettext_lazy("Consider"),
    Verdict.NOT_NOW: gettext_lazy("Not now"),
    None: gettext_lazy("No verdict"),
}
TONES: dict[Verdict | None, str] = {Verdict.RECOMMENDED: "raised", Verdict.CONSIDER: "borderline"}


@dataclass(frozen=True)
class TreatmentRow:
    name: str
    verdict: str
    tone: str
    basis: str  # the guideline and its class, or the score
    rule: Cited
    taking: str
    target: TargetRow | None = None


@dataclass(frozen=True)
class ScoreRow:
    name: str
    value: str  # empty where it is withheld
    remarks: str


class ClinicianPlan(PlanPresenter):
    def reason_text(self, reason: Reason) -> Message:
        return reason.clinical_text

    def action_text(self, step: Step) -> Message:
        return step.clinical_action

    def condition_name(self, condition: ConditionSummary) -> Message:
        return condition.clinical_name

    def figures_on(self, condition: ConditionSummary) -> list[str]:
        """Each test's own numbers and caveats, which its facts do not hold."""
        records = prefetched(self.records[each] for each in condition.record_ids if each in self.records)
        said = {
            record: words
            for record in records
            if record.state == State.DONE
            and (words := kind_of(record).evidence(record).get(Condition(condition.key.value)))
        }
        prefetch_related_objects(list(self.records.values()) if said else [], "reviews")  # once for the page
        disputed = _("Disputed: %(figures)s")
        return [
            disputed % {"figures": words} if verdicts_of(record).disputes else words
            for record, words in said.items()
        ]

    @property
    def treatments(self) -> list[TreatmentRow]:
        return [
            self._medicine(_("Statin"), self.plan.statin, "statin", "ldl"),
            self._medicine(_("Antihypertensive"), self.plan.bp_medicine, "bp_medication", BLOOD_PRESSURE),
            *self._anticoagulation(),
        ]

    @property
    def other_targets(self) -> list[TargetRow]:
        return [row for row in self.targets if row.current and row.target.key in ("hba1c", "weight_kg")]

    @cached_property
    def risk_enhancers(self) -> list[Cited]:
        percentile = self.plan.calcium_percentile
        return self.cite_reasons([*self.plan.risk_enhancers, *([percentile] if percentile else [])])

    @cached_property
    def scores(self) -> list[ScoreRow]:
        rows = []
        for name, label in scores.CLINICAL_NAMES.items():
            if score := self.plan.scores.get(name):
                value, remarks = score.estimate.value, " ".join(map(say, score.estimate.remarks))
                rows.append(ScoreRow(str(label), "" if value is None else scores.percent(value), remarks))
        return rows

    def _medicine(self, name: str, advice: MedicineAdvice, taken: str, lowers: str) -> TreatmentRow:
        basis = advice.guideline
        if advice.recommendation_class:
            basis = _("%(guideline)s, class %(class)s") % {
                "guideline": advice.guideline,
                "class": advice.recommendation_class,
            }
        return TreatmentRow(
            name,
            str(VERDICTS[advice.verdict]),
            TONES.get(advice.verdict, ""),
            basis,
            self.cite(" ".join(map(say, [advice.rule, *advice.notes])), advice),
            self._taking(taken),
            next((row for row in self.targets if row.target.key == lowers), None),
        )

    def _anticoagulation(self) -> list[TreatmentRow]:
        risk = self.plan.stroke_risk
        if risk is None:
            return []
        score = _("CHA₂DS₂-VA at least %(points)s") if risk.is_at_least else _("CHA₂DS₂-VA %(points)s")
        return [
            TreatmentRow(
                _("Anticoagulation"),
                str(VERDICTS[risk.anticoagulation]),
                TONES.get(risk.anticoagulation, ""),
                score % {"points": risk.points},
                self.cite(say(risk.rule), risk),
                self._taking("anticoagulant"),
            )
        ]

    def _taking(self, name: str) -> str:
        fact = self.plan.facts.get(name)
        if fact is None:
            return _("Current use is unknown.")
        return _("Currently taken.") if fact.value == "yes" else _("Not currently taken.")
