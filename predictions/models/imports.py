from django.db import models
from django.urls import reverse

from accounts.models import User
from ml.readers.dates import Precision
from predictions.models.fields import ExactJSONField
from predictions.models.job import Job
from predictions.models.record import Record


class Import(Job):
    """What a file holds, while it awaits a yes, and then the job that stores it. Its record takes its id."""

    patient = models.ForeignKey(User, models.CASCADE, related_name="imports")
    sender = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    entered_by_name = models.CharField(max_length=254, blank=True, help_text="Empty if the patient sent it.")
    upload_id = models.UUIDField(db_index=True, help_text="The upload in which it came.")
    source = models.CharField(max_length=20, help_text="The file's format.")
    histories = ExactJSONField(default=dict, help_text="By order of day and month. Empty once it has ended.")
    previews = ExactJSONField(default=dict, help_text="Of each of those.")
    date_order = models.CharField(max_length=20, blank=True, help_text="Empty if the file leaves no doubt.")

    objects = models.Manager["Import"]()

    def __str__(self) -> str:
        return str(self.pk)

    def get_absolute_url(self) -> str:
        return reverse("import", args=[self.pk])


class ImportedValue(models.Model):
    """A clinic's reading, a lab result or a condition. Home readings and medicines have places of their own."""

    record = models.ForeignKey(Record, models.CASCADE, related_name="imported_values", db_index=False)
    name = models.CharField(max_length=50, help_text="Of the fact that it states.")
    number = models.FloatField(
        null=True, help_text="In the standard unit. Of a blood pressure, the systolic."
    )
    diastolic = models.FloatField(null=True)
    choice = models.CharField(max_length=50, blank=True)
    unit = models.CharField(max_length=20, blank=True, help_text="The one to show it in.")
    at = models.DateTimeField(
        help_text="The start of the day, month or year, if it is not known to the time."
    )
    precision = models.CharField(
        max_length=5,
        blank=True,
        choices=[(each.value, each.value) for each in Precision],
        help_text="Empty if it has no date, and so counts from its import.",
    )
    is_average = models.BooleanField(default=False)
    at_home = models.BooleanField(default=False)

    class Meta:
        indexes = [models.Index(fields=["record", "name", "at"], name="imported_value_record")]

    def __str__(self) -> str:
        return f"Imported value {self.pk}"
