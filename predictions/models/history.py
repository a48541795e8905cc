"""Every change to a history goes through here, so that nothing which sums it up outlives the change."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import UUID

from django.db.models import F

from accounts.models import User, lock_accounts
from predictions.models import priorities
from predictions.models.plan import StoredPlan


@contextmanager
def changing_history(*patients: UUID) -> Iterator[set[UUID]]:
    """A transaction that holds these patients' locks, and ends by dropping their stored plans."""
    changed = set(patients)
    with lock_accounts(*changed):
        yield changed
        priorities.update(changed)
        plans = StoredPlan.objects.filter(patient__in=changed)
        if plans.update(revision=F("revision") + 1, made_on=None, plan={}) < len(changed):
            without_one = User.objects.filter(pk__in=changed, stored_plan=None).values_list("pk", flat=True)
            StoredPlan.objects.bulk_create(StoredPlan(patient_id=each, revision=1) for each in without_one)
