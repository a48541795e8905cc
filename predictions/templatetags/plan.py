"""The plan, for pages that other folders own."""

from typing import Any

from django import template

from accounts.models import User
from ml.plan.types import Plan
from predictions.plan import presenter
from predictions.plan.clinician_presenter import ClinicianPlan
from predictions.plan.stored import plan_of

register = template.Library()
register.filter(presenter.say)


@register.inclusion_tag("predictions/plan/clinician.html")
def plan_for_clinician(patient: User, plan: Plan | None = None) -> dict[str, Any]:
    """The page needs css/plan.css. Pass `plan` if the view has read it already."""
    return {"shown": ClinicianPlan(patient.pk, plan or plan_of(patient.pk))}
