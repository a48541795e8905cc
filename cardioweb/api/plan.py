from uuid import UUID

from django.http import HttpRequest
from ninja import Router

from accounts.access import log_access, patient_for, user_of
from accounts.models import Action
from cardioweb.api.endpoints import PROBLEMS
from cardioweb.api.schemas import Problem
from predictions.plan.published import PublishedPlan, publish
from predictions.plan.stored import plan_of

router = Router()


@router.get(
    "/plan", response={200: PublishedPlan, PROBLEMS: Problem}, url_name="plan", summary="Read the plan"
)
def plan(request: HttpRequest, patient: UUID | None = None) -> PublishedPlan:
    """One band and one next step, from the whole history. A clinician names a patient who shares with them."""
    user, whose = user_of(request), patient_for(request, patient)
    log_access(user, whose.pk, Action.OPENED_HISTORY)
    return publish(plan_of(whose.pk), for_clinician=whose != user)
