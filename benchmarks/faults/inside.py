"""The two steps that need the site's own code, and so run in a process with its settings."""

from collections import Counter
from collections.abc import Iterator
from datetime import timedelta
from uuid import UUID

from django.db import transaction
from django.utils import timezone

from accounts.models import Share, User
from predictions.models import Fact, PlanSummary, Record, Reminders, StoredPlan
from predictions.plan.facts import facts_of
from predictions.plan.stored import plan_of


def add_people_to_remind(addresses: list[str]) -> None:
    """Each is in a guided week. No worker looks at them until the trial says so."""
    later = timezone.now() + timedelta(days=365)
    with transaction.atomic():
        for address in addresses:
            patient = User.objects.create_user(address)
            patient.guided_weeks.create(first_day=timezone.localdate())
            Reminders.objects.create(
                patient=patient, of_guided_week=True, site_url="http://localhost", next_look_at=later
            )


def differences_from_afresh() -> Iterator[str]:
    """Between what a reader is given now, and what the records give once all that is derived is thrown away."""
    for patient_id in list(Record.objects.order_by().values_list("patient", flat=True).distinct()):
        served = _derived(patient_id)
        with transaction.atomic():
            for model in (Fact, PlanSummary):
                model._base_manager.filter(patient=patient_id).delete()
            Record._base_manager.filter(patient=patient_id).update(facts_are_stale=True)
            StoredPlan.objects.update_or_create({"made_on": None, "plan": {}}, patient_id=patient_id)
            afresh = _derived(patient_id)
            transaction.set_rollback(True)
        for name in served:
            if served[name] != afresh[name]:
                yield f"The {name} of {patient_id} is not what their records give"


def _derived(patient_id: UUID) -> dict[str, object]:
    columns = [field.attname for field in Fact._meta.fields if not field.primary_key]
    return {
        "plan": plan_of(patient_id),
        "table of facts": Counter(facts_of(patient_id).values_list(*columns)),
        "row in the work list": [
            *PlanSummary.objects.filter(patient=patient_id).values(),
            *Share.objects.filter(patient=patient_id).order_by("pk").values("awaiting", "kinds_to_mark"),
        ],
    }
