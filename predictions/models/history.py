"""Every change to a history goes through here, so that nothing which sums it up outlives the change."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from uuid import UUID

from django.db.models import F
from django.db.models.signals import post_save, pre_delete
from django.dispatch import receiver

from accounts.models import Share, User, lock_accounts
from predictions.models.plan import PlanSummary, StoredPlan


@contextmanager
def changing_history(*patients: UUID) -> Iterator[set[UUID]]:
    """A transaction that holds these patients' locks, and ends by dropping their stored plans."""
    changed = set(patients)
    with lock_accounts(*changed):
        yield changed
        PlanSummary.objects.filter(patient__in=changed).delete()
        plans = StoredPlan.objects.filter(patient__in=changed)
        if plans.update(revision=F("revision") + 1, made_on=None, plan={}) < len(changed):
            without_one = User.objects.filter(pk__in=changed, stored_plan=None).values_list("pk", flat=True)
            StoredPlan.objects.bulk_create(StoredPlan(patient_id=each, revision=1) for each in without_one)


@receiver(post_save, sender=Share)
def _drop_plan_on_sharing(instance: Share, raw: bool, **kwargs: Any) -> None:
    """Renewing it counts what awaits the new clinician. A raw row, from a backup, brings its own count."""
    if not raw:
        with changing_history(instance.patient_id):
            pass


@receiver(pre_delete, sender=User)
def _lock_before_erasing(instance: User, **kwargs: Any) -> None:
    with lock_accounts(instance.pk):  # held to the end of the deletion's own transaction
        pass
