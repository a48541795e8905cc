"""A plan in words. What the patient's and the clinician's views of it share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from uuid import UUID

from django.utils.translation import gettext as _

from accounts.wording import say
from ml import wording
from ml.band import Band
from ml.plan.types import ConditionSummary, Plan, Reason, Sourced, Status, Step, Target
from predictions.models import Fact, Record
from predictions.plan.readings import FELLOWS, Units
from predictions.plan.stored import sharing_plan
from predictions.records import timeline
from predictions.records.kinds import BAND_NAMES

TONES = {Status.FOUND: "high", Status.POSSIBLE: "raised"}


@dataclass(frozen=True)
class Link:
    url: str
    title: str


@dataclass(frozen=True)
class Cited:
    """A sentence, and the records behind it."""

    text: str
    links: list[Link]
    unchecked: bool


@dataclass(frozen=True)
class StepRow:
    step: Step
    action: str
    deadline: str
    reasons: list[Cited]


@dataclass(frozen=True)
class TargetRow:
    target: Target
    label: str
    current: str
    goal: str
    distance: str
    measured_on: date | None
    links: list[Link]


@dataclass(frozen=True)
class ConditionRow:
    name: str
    status: str
    tone: str
    evidence: list[Cited]
    figures: list[str]


def band_label(plan: Plan) -> str:
    return band_words(plan.band, plan.band_is_at_least)


def band_words(band: Band | None, is_at_least: bool) -> str:
    if band is None:
        return ""
    name = str(BAND_NAMES[band])
    return _("At least %(band)s") % {"band": name.lower()} if is_at_least else name


def goal_in_words(target: Target, units: Units) -> str:
    if target.goal is None:
        return ""
    is_to_reach = isinstance(target.distance, float) and target.distance < 0
    words = _("at least %(goal)s") if is_to_reach else _("under %(goal)s")
    return words % {"goal": units.written(target.key, target.goal)}


class PlanPresenter(ABC):
    def __init__(self, patient_id: UUID, plan: Plan) -> None:
        self.patient_id, self.plan = patient_id, plan

    @abstractmethod
    def reason_text(self, reason: Reason) -> wording.Message: ...

    @abstractmethod
    def action_text(self, step: Step) -> wording.Message: ...

    @abstractmethod
    def condition_name(self, condition: ConditionSummary) -> wording.Message: ...

    @abstractmethod
    def figures_on(self, condition: ConditionSummary) -> list[str]: ...

    @property
    def band_label(self) -> str:
        return band_label(self.plan)

    @cached_property
    def reasons(self) -> list[Cited]:
        return self.cite_reasons(self.plan.reasons)

    @cached_property
    def notes(self) -> list[Cited]:
        return self.cite_reasons(self.plan.notes)

    @cached_property
    def steps(self) -> list[StepRow]:
        return [
            StepRow(step, say(self.action_text(step)), say(step.deadline), self.cite_reasons(step.reasons))
            for step in self.plan.steps
        ]

    @cached_property
    def other_reasons(self) -> list[Cited]:
        """Those that no open step gives already."""
        given = [reason for row in self.steps for reason in row.reasons]
        return [reason for reason in self.reasons if reason not in given]

    @cached_property
    def targets(self) -> list[TargetRow]:
        return [self._target(target) for target in self.plan.targets]

    @cached_property
    def conditions(self) -> list[ConditionRow]:
        return [
            ConditionRow(
                say(self.condition_name(condition)),
                say(condition.text),
                TONES.get(condition.status, ""),
                self.cite_reasons(condition.evidence),
                self.figures_on(condition),
            )
            for condition in self.plan.conditions
        ]

    def cite_reasons(self, reasons: Iterable[Reason]) -> list[Cited]:
        return [self.cite(say(self.reason_text(reason)), reason) for reason in reasons]

    def cite(self, text: str, part: Sourced) -> Cited:
        return Cited(text, self.links(part), part.unchecked)

    def links(self, part: Sourced) -> list[Link]:
        """Of those with one title, the newest. A record may have been deleted since the plan was read."""
        by_title: dict[str, Link] = {}
        for link in filter(None, map(self._links.get, part.record_ids)):
            by_title.setdefault(link.title, link)
        return list(by_title.values())

    @cached_property
    def units(self) -> Units:
        facts = Fact.objects.filter(record__in=self._record_ids).exclude(unit="")
        return Units.latest_of(facts.order_by("at", "entered_at").values_list("name", "unit"))

    @property
    def _record_ids(self) -> set[UUID]:
        return {UUID(fact.record_id) for fact in self.plan.facts.values()}

    @cached_property
    def records(self) -> dict[str, Record]:
        """Those behind the facts that stand."""
        records = Record.objects.filter(pk__in=self._record_ids).listed()
        return {str(record.pk): record for record in sharing_plan(records, self.plan)}

    @cached_property
    def _links(self) -> dict[str, Link]:
        return {
            key: Link(each.get_absolute_url(), timeline.title_of(each)) for key, each in self.records.items()
        }

    def _target(self, target: Target) -> TargetRow:
        name, distance = target.key, target.distance
        fact = self.plan.facts.get(name) or self.plan.facts.get(FELLOWS.get(name, ""))
        return TargetRow(
            target,
            say(target.label),
            self.units.written(name, target.current),
            goal_in_words(target, self.units),
            self.units.difference(name, distance) if target.is_met is False and distance else "",
            fact.at.date() if fact and target.current is not None else None,
            self.links(target),
        )
