import datetime as dt
import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from predictions.models.record import Record


class Reading(models.Model):
    """One measurement at home. Change it only through `diary.saving`, which keeps its record's facts true."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4, editable=False)
    patient = models.ForeignKey(User, models.CASCADE, related_name="readings", db_index=False)
    record = models.ForeignKey(Record, models.CASCADE, related_name="readings", db_index=False)
    taken_at = models.DateTimeField()
    day = models.DateField(help_text="Where it was taken, so that a morning stays one after a move abroad.")
    time = models.TimeField(help_text="As the clock there showed it.")
    systolic_bp = models.FloatField(null=True)
    diastolic_bp = models.FloatField(null=True)
    pulse = models.FloatField(null=True)
    weight_kg = models.FloatField(null=True)
    weight_unit = models.CharField(max_length=2, help_text="The one in which it was given.")
    is_dangerous = models.BooleanField(default=False, help_text="For this person, when it was entered.")
    entered_at = models.DateTimeField(default=timezone.now, help_text="Or last corrected.")
    fingerprint = models.CharField(max_length=60, help_text="Of it as first given. Imports skip known ones.")

    class Meta:
        indexes = [
            models.Index(fields=["patient", "day", "time"], name="reading_diary"),
            models.Index(fields=["record", "taken_at"], name="reading_record"),
            models.Index(fields=["record"], condition=models.Q(is_dangerous=True), name="reading_dangerous"),
        ]

    def __str__(self) -> str:
        return f"Reading {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("reading", args=[self.pk])

    @property
    def clock_time(self) -> dt.datetime:
        """When it was taken, with the offset that the clock there had."""
        shown = dt.datetime.combine(self.day, self.time)
        return shown.replace(tzinfo=dt.timezone(shown.replace(tzinfo=dt.UTC) - self.taken_at))


class GuidedWeek(models.Model):
    """A week in which the patient means to measure their blood pressure each morning and evening."""

    patient = models.ForeignKey(User, models.CASCADE, related_name="guided_weeks", db_index=False)
    first_day = models.DateField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["patient", "first_day"], name="one_guided_week_a_day")]

    def __str__(self) -> str:
        return f"Guided week {self.pk}"
