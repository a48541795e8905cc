from django.db import models
from django.utils import timezone

from accounts.models import User
from predictions.models.fields import ExactJSONField


class StoredPlan(models.Model):
    """A patient's plan as it was last worked out. Read it through `plan_of`, which brings it up to date."""

    patient = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="stored_plan")
    revision = models.PositiveBigIntegerField(default=0, help_text="Counts the changes to the history.")
    made_on = models.DateField(null=True, db_index=True, help_text="Empty once the history has changed.")
    scores_offered = models.CharField(
        max_length=100, blank=True, help_text="The site's setting at that time."
    )
    plan = ExactJSONField(default=dict)

    def __str__(self) -> str:
        return f"Plan of {self.pk}"


class ClosedStep(models.Model):
    """The patient said that a doctor had seen to a step, or a clinician closed it. Newer facts can reopen it."""

    patient = models.ForeignKey(User, models.CASCADE, related_name="closed_steps")
    topic = models.CharField(max_length=30)
    clinician_name = models.CharField(max_length=254, blank=True, help_text="Empty if the patient closed it.")
    closed_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Closed step {self.pk}"
