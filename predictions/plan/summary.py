"""What the work list needs of a plan, so that it reads no whole one."""

from itertools import chain
from uuid import UUID

from accounts.models import Share
from ml.inputs.catalogue import LABS
from ml.plan.facts import BLOOD_PRESSURE, BloodPressure
from ml.plan.types import Plan, Step, Target, Verdict
from ml.stored import Stored
from ml.wording import Message
from predictions.models.plan import PlanSummary, Urgency
from predictions.records.awaiting import awaiting_review, kinds_to_mark

READINGS = (BLOOD_PRESSURE, "ldl", *LABS)
MOST_FINDINGS = 3


class Headline(Stored):
    """In a clinician's words."""

    action: Message | None = None
    findings: list[Message] = []
    unchecked: bool = False
    band_is_at_least: bool = False


def store_summary(patient_id: UUID, plan: Plan) -> None:
    """Call it under the patient's lock."""
    step, targets = plan.next_step, {target.key: target for target in plan.targets}
    readings = [fact.at.date() for name, fact in plan.facts.items() if name in READINGS]
    PlanSummary(
        patient_id=patient_id,
        urgency=_urgency(step),
        due=step.due if step else None,
        band=plan.band,
        above_bp_goal=_is_above(targets.get(BLOOD_PRESSURE)),
        above_ldl_goal=_is_above(targets.get("ldl")),
        lacks_statin=plan.statin.verdict == Verdict.RECOMMENDED and not _takes(plan, "statin"),
        lacks_anticoagulant=plan.stroke_risk is not None and not _takes(plan, "anticoagulant"),
        last_reading_on=max(readings, default=None),
        headline=_headline(plan).model_dump(mode="json"),
    ).save()
    shares = Share.objects.filter(patient=patient_id)
    clinicians = list(shares.values_list("clinician", flat=True))
    to_mark = " ".join(kinds_to_mark(patient_id)) if clinicians else ""
    for clinician_id in clinicians:
        count = awaiting_review(patient_id, clinician_id, plan).count()
        shares.filter(clinician=clinician_id).update(awaiting=count, kinds_to_mark=to_mark)


def _urgency(step: Step | None) -> Urgency:
    if step is None or step.allowed_days:
        return Urgency.CAN_WAIT
    return Urgency.EMERGENCY if step.is_emergency else Urgency.SAME_DAY


def _headline(plan: Plan) -> Headline:
    """The findings behind the next step come first, then those behind the band, which outlast a closed step."""
    groups = [step.reasons for step in plan.steps]
    reasons = list(chain(*groups[:1], plan.reasons, *groups[1:]))
    first = [reason for index, reason in enumerate(reasons) if reason not in reasons[:index]][:MOST_FINDINGS]
    return Headline(
        action=plan.next_step.clinical_action if plan.next_step else None,
        findings=[reason.clinical_text for reason in first],
        unchecked=any(reason.unchecked for reason in first),
        band_is_at_least=plan.band_is_at_least,
    )


def _is_above(target: Target | None) -> bool:
    """A blood pressure that is too low also misses its target."""
    if target is None or target.is_met is not False:
        return False
    if isinstance(target.current, BloodPressure) and isinstance(target.goal, BloodPressure):
        return any(
            now and goal and now >= goal for now, goal in zip(target.current, target.goal, strict=True)
        )
    return True


def _takes(plan: Plan, medicine: str) -> bool:
    return medicine in plan.facts and plan.facts[medicine].value == "yes"
