"""What a person does in a diary."""

from datetime import timedelta

from django.utils import timezone

from predictions.diary.result import NewReading
from predictions.plan.stored import plan_of
from tests.pages import text_of


def add(client, pressure="", *, days_ago=None, url="/diary/add/", **others):
    """The page that follows."""
    sent = dict(zip(("systolic_bp", "diastolic_bp"), pressure.split("/"), strict=False)) | others
    if days_ago is not None:
        sent = {"day": timezone.localdate() - timedelta(days_ago), "time": "07:30"} | sent
    return text_of(client.post(url, sent, follow=True))


def measure_for(client, days, pressure):
    """Twice each morning and evening, up to yesterday."""
    for days_ago in range(days, 0, -1):
        for time in ("07:30", "07:32", "20:00", "20:02"):
            add(client, pressure, days_ago=days_ago, time=time)


def cuff_export(count, systolic=128, hours_apart=12):
    newest = timezone.localtime() - timedelta(hours=1)
    return [
        NewReading(
            taken_at=newest - timedelta(hours=hours_apart * index),
            systolic_bp=systolic,
            diastolic_bp=78,
            pulse=66,
        )
        for index in range(count)
    ]


def awaiting(patient):
    """How many entries their clinician's work list counts."""
    plan_of(patient.pk)
    return patient.shares.get().awaiting


def list_medicine(client, name, url="/medicines/add/", **others):
    return text_of(client.post(url, {"name": name} | others, follow=True))
