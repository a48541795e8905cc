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


class Urgency(models.IntegerChoices):
    EMERGENCY = 0
    SAME_DAY = 1
    CAN_WAIT = 2


class PlanSummary(models.Model):
    """What the work list orders, filters and shows. Its own table is small enough to read whole."""

    patient = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="plan_summary")
    urgency = models.PositiveSmallIntegerField(choices=Urgency, help_text="Of the next step.")
    due = models.DateField(null=True)
    band = models.PositiveSmallIntegerField(null=True)
    above_bp_goal = models.BooleanField()
    above_ldl_goal = models.BooleanField()
    lacks_statin = models.BooleanField(help_text="One is recommended, and not known to be taken.")
    lacks_anticoagulant = models.BooleanField(help_text="Atrial fibrillation, with none known to be taken.")
    last_reading_on = models.DateField(null=True, help_text="Of a blood pressure or a blood test.")
    headline = ExactJSONField()

    def __str__(self) -> str:
        return f"Summary of the plan of {self.pk}"


class ClosedStep(models.Model):
    """The patient said that a doctor had seen to a step, or a clinician closed it. Newer facts can reopen it."""

    patient = models.ForeignKey(User, models.CASCADE, related_name="closed_steps")
    topic = models.CharField(max_length=30)
    clinician_name = models.CharField(max_length=254, blank=True, help_text="Empty if the patient closed it.")
    closed_at = models.DateTimeField(default=timezone.now)

    def __str__(self) -> str:
        return f"Closed step {self.pk}"
