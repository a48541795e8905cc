"""The plan, for pages that other folders own."""

from typing import Any
from uuid import UUID

from django import template

from accounts.models import User
from ml.plan.types import Plan
from predictions.models import Record
from predictions.plan import urgency
from predictions.plan.clinician_presenter import ClinicianPlan
from predictions.plan.patient_presenter import PatientPlan
from predictions.plan.stored import plan_of
from predictions.records.kinds import kind_of

register = template.Library()


@register.inclusion_tag("predictions/plan/clinician.html")
def plan_for_clinician(patient: User, plan: Plan | None = None) -> dict[str, Any]:
    """The page needs css/plan.css. Pass `plan` if the view has read it already."""
    return {"shown": ClinicianPlan(patient.pk, plan or plan_of(patient.pk))}


@register.inclusion_tag("predictions/plan/notice.html")
def plan_if_more_urgent(record: Record, is_own: bool) -> dict[str, Any]:
    if not kind_of(record).has_own_advice:
        return plan_if_called_for(record.patient_id, is_own) | {"is_above_a_record": True}
    plan = plan_of(record.patient_id)
    if not urgency.is_outdone(record, plan):
        return {}
    return _notice(record.patient_id, plan, is_own) | {"is_beside_a_record": True}


@register.inclusion_tag("predictions/plan/notice.html")
def plan_if_called_for(patient_id: UUID, is_own: bool) -> dict[str, Any]:
    plan = plan_of(patient_id)
    return _notice(patient_id, plan, is_own) if plan.called_for else {}


@register.inclusion_tag("predictions/plan/notice.html")
def plan_if_due_today(patient_id: UUID, is_own: bool) -> dict[str, Any]:
    plan = plan_of(patient_id)
    return _notice(patient_id, plan, is_own) if plan.called_for and not plan.called_for.allowed_days else {}


def _notice(patient_id: UUID, plan: Plan, is_own: bool) -> dict[str, Any]:
    shown = (PatientPlan if is_own else ClinicianPlan)(patient_id, plan)
    return {"shown": shown, "row": shown.steps[0] if plan.called_for else None, "is_own": is_own}
