from django.db import models

from accounts.models import User
from ml.plan.facts import Standing
from predictions.models.record import Record


class Fact(models.Model):
    """One dated statement that a record makes about its patient. `plan.facts` derives it from the record."""

    patient = models.ForeignKey(User, models.CASCADE, related_name="facts", db_index=False)
    record = models.ForeignKey(Record, models.CASCADE, related_name="facts")
    name = models.CharField(max_length=50, help_text="As the catalogue names it.")
    number = models.FloatField(
        null=True, help_text="In the standard unit. Of a blood pressure, the systolic."
    )
    diastolic = models.FloatField(null=True)
    choice = models.CharField(max_length=50, blank=True)
    at = models.DateTimeField(help_text="When it was measured or stated.")
    entered_at = models.DateTimeField(help_text="When the site learnt it.")
    standing = models.CharField(max_length=10, choices=[(each.value, each.value) for each in Standing])
    unit = models.CharField(max_length=20, blank=True, help_text="The one in which it was typed.")
    method = models.CharField(max_length=200, blank=True, help_text="Values by different methods differ.")
    is_repeated = models.BooleanField(default=False, help_text="It was first entered in an earlier record.")

    class Meta:
        # With the last two, a long series is counted without reading its rows.
        indexes = [
            models.Index(
                fields=["patient", "name", "at", "entered_at", "standing", "choice"], name="fact_trend"
            )
        ]

    def __str__(self) -> str:
        return f"Fact {self.pk}"
