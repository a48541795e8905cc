"""The plan as it is stored and shown. `ml.wording.render` turns each Message into a translated sentence."""

from datetime import date
from enum import StrEnum

from ml.band import Band
from ml.estimate import PersonEstimate
from ml.inputs.home import HOME_AVERAGE
from ml.plan.facts import BLOOD_PRESSURE, BloodPressure, Fact, Value
from ml.stored import Stored
from ml.wording import Message

REASSURING_FROM_DAYS = 30
LONGEST_WAIT_DAYS = 365


class Topic(StrEnum):
    """The key of a step. Closed steps are stored under these values, so never rename one."""

    PREGNANCY = "pregnancy"
    BLOOD_PRESSURE = "blood_pressure"
    PULSE = "pulse"
    CHEST_PAIN = "chest_pain"
    BREATHLESSNESS = "breathlessness"
    ECG = "ecg"
    FIBRILLATION = "atrial_fibrillation"
    HEART_MUSCLE = "heart_muscle"
    VALVE = "valve"
    CORONARY = "coronary"
    KNOWN_DISEASE = "known_disease"
    KIDNEYS = "kidneys"
    BLOOD_SUGAR = "blood_sugar"
    CHOLESTEROL = "cholesterol"
    SMOKING = "smoking"
    WEIGHT = "weight"
    RISK = "risk"
    RECHECK = "recheck"


class Condition(StrEnum):
    INFARCTION = "infarction"
    CARDIOMYOPATHY = "cardiomyopathy"
    ARRHYTHMIA = "arrhythmia"
    CORONARY = "coronary"
    VALVE = "valve"


class Status(StrEnum):
    FOUND = "found"
    POSSIBLE = "possible"
    NOT_SEEN = "not_seen"
    NOT_ASSESSED = "not_assessed"


class Verdict(StrEnum):
    RECOMMENDED = "recommended"  # class 1
    CONSIDER = "consider"  # class 2, or if it persists after a change of habits
    NOT_NOW = "not_now"


class Sourced(Stored):
    record_ids: list[str]  # of the facts behind it, newest first
    unchecked: bool  # one of them is a model's finding that no clinician has checked


class Reason(Sourced):
    text: Message
    clinical_text: Message
    band: Band | None  # what this alone would give
    fact_names: list[str]  # keys of `Plan.facts`


class Step(Sourced):
    key: Topic
    action: Message
    detail: Message
    clinical_action: Message
    deadline: Message  # in words
    due: date
    within_days: int  # 0 is today, or overdue
    allowed_days: int  # how long this step alone could wait when it was raised
    is_overdue: bool
    is_emergency: bool
    reasons: list[Reason]


class Target(Sourced):
    """Numbers are in the catalogue's standard units."""

    key: str  # the name of its fact
    label: Message
    current: Value
    goal: Value  # to be under; or, for a low weight, to reach
    distance: float | BloodPressure | None  # current less goal, and 0 once it is met
    is_met: bool | None
    text: Message


class Suggestion(Sourced):
    key: str
    title: Message
    help: Message


class ConditionSummary(Sourced):
    key: Condition
    name: Message
    clinical_name: Message
    status: Status
    text: Message  # the status in words
    evidence: list[Reason]


class Score(Sourced):
    estimate: PersonEstimate


class MedicineAdvice(Sourced):
    """For clinicians only."""

    verdict: Verdict | None  # None in pregnancy, and where too little is known
    guideline: str
    recommendation_class: str  # as the guideline writes it; empty where it gives none
    rule: Message
    notes: list[Message]


class StrokeRisk(Sourced):
    """CHA₂DS₂-VA, for clinicians only."""

    points: int
    is_at_least: bool  # an unknown item could raise it
    anticoagulation: Verdict | None  # None in pregnancy, and for a 0 that may be higher or is already treated
    rule: Message


class Triage(Stored):
    """How high the risk is and how soon to act: the part of a plan that says how urgent it is."""

    made_on: date  # it holds for this day only, since age and deadlines move on
    band: Band | None
    band_is_at_least: bool  # no score applies, so the risk may be higher
    reasons: list[Reason]  # highest band first
    steps: list[Step]  # most urgent first; empty only for a child about whom no rule speaks

    @property
    def next_step(self) -> Step | None:
        return self.steps[0] if self.steps else None

    @property
    def called_for(self) -> Step | None:
        """The next step, unless that is only to do the heart check."""
        step = self.next_step
        return step if step and step.key != Topic.RECHECK else None

    @property
    def urgency(self) -> tuple[bool, int, Band]:
        """Higher where more is asked, and sooner. A plan with no band counts as a low one."""
        step = self.called_for
        days = step.allowed_days if step else LONGEST_WAIT_DAYS
        return bool(step and step.is_emergency), -days, self.band or Band.LOW

    @property
    def may_reassure(self) -> bool:
        """Whether a page may say that a risk is lower than other people's."""
        is_calm = all(step.allowed_days >= REASSURING_FROM_DAYS for step in self.steps)
        return is_calm and self.band in (Band.LOW, Band.BORDERLINE)


class Plan(Triage):
    notes: list[Reason]
    targets: list[Target]
    questions: list[Suggestion]  # to ask a clinician, in order of benefit
    habits: list[Suggestion]
    conditions: list[ConditionSummary]
    scores: dict[str, Score]
    calcium_percentile: Reason | None
    statin: MedicineAdvice
    bp_medicine: MedicineAdvice
    risk_enhancers: list[Reason]
    stroke_risk: StrokeRisk | None
    facts: dict[str, Fact]  # those that stand, by name

    @property
    def home_average(self) -> Fact | None:
        """The blood pressure that stands, if it is an average of home readings."""
        return self.facts.get(BLOOD_PRESSURE) if HOME_AVERAGE in self.facts else None
