"""Keeps each share's `priority` and `awaiting` true to its patient's records, for the work list."""

from collections.abc import Iterable
from typing import Any
from uuid import UUID

from django.db import connection
from django.db.models.signals import post_save, pre_delete
from django.dispatch import receiver

from accounts.models import Share, User, lock_accounts

# A priority is the band counted from 1, or 0 for none, plus this where a result awaits review.
AWAITING = 10

# In SQL, because this runs twice for each check, and the ORM takes 2 ms to write it.
_OWN = "FROM predictions_record WHERE patient_id = accounts_share.patient_id AND corrected_by_id IS NULL"
# A result that nobody has reviewed, or a refusal whose answers still call for attention.
_AWAITS_REVIEW = f"{_OWN} AND reviewed_at IS NULL AND (state IN ('done', 'unconfirmed') OR band IS NOT NULL)"
_UPDATE = f"""
UPDATE accounts_share SET
    awaiting = (SELECT COUNT(*) {_AWAITS_REVIEW}),
    priority = COALESCE(
        (SELECT MAX(COALESCE(band + 1, 0)) + {AWAITING} {_AWAITS_REVIEW}),
        (SELECT band + 1 {_OWN} AND band IS NOT NULL ORDER BY occurred_at DESC, created_at DESC LIMIT 1),
        0
    )
WHERE patient_id = %s
"""


def update(patients: Iterable[UUID]) -> None:
    with connection.cursor() as cursor:
        for patient in patients:
            cursor.execute(_UPDATE, [User._meta.pk.get_db_prep_value(patient, connection)])


@receiver(post_save, sender=Share)
def _start(instance: Share, raw: bool, **kwargs: Any) -> None:
    """`Share.save` holds the patient's lock. A raw row, from a backup, brings its own values."""
    if not raw:
        update([instance.patient_id])


@receiver(pre_delete, sender=User)
def _lock_before_erasing(instance: User, **kwargs: Any) -> None:
    with lock_accounts(instance.pk):  # held to the end of the deletion's own transaction
        pass
