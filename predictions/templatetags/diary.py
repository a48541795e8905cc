"""The diary and the list of medicines, for pages that other folders own."""

from typing import Any

from django import template

from accounts.models import User
from ml.plan.types import Plan
from predictions.diary.week import latest_week

register = template.Library()


@register.inclusion_tag("predictions/diary/week_under_way.html")
def week_under_way(patient: User, plan: Plan) -> dict[str, Any]:
    return {"week": latest_week(patient, plan)}
