"""Whether someone is to be reminded today."""

from collections.abc import Iterator
from datetime import date, timedelta

from django.utils import timezone

from predictions.check.kind import CHECK
from predictions.diary import week
from predictions.models import Record, Reminders
from predictions.plan.stored import plan_of

A_YEAR = timedelta(days=365)


def is_due(chosen: Reminders, today: date) -> bool:
    """One email covers all that has fallen due since the last, so nothing is told twice."""
    return any((chosen.last_sent_on or date.min) < day <= today for day in _due_days(chosen, today))


def _due_days(chosen: Reminders, today: date) -> Iterator[date]:
    if chosen.of_guided_week and week.under_way(chosen.patient, today).exists():
        yield today
    if chosen.of_yearly_check:
        checks = Record.objects.history_of(chosen.patient_id).filter(kind=CHECK.name)
        if checked_at := checks.values_list("occurred_at", flat=True).first():
            yield timezone.localdate(checked_at) + A_YEAR
    if chosen.of_steps:
        yield from (step.due for step in plan_of(chosen.patient_id).steps)
