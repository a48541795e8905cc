from django.db import models

from accounts.models import User
from predictions.models.fields import ExactJSONField
from predictions.models.job import Job


class Spreadsheet(Job):
    """A clinician's file of patients. It is in nobody's history."""

    owner = models.ForeignKey(User, models.CASCADE, related_name="spreadsheets")
    name = models.CharField(max_length=255)
    task = models.CharField(max_length=10)
    source = models.CharField(max_length=200, blank=True, help_text="Empty once it has been read.")
    scored = models.CharField(max_length=200, blank=True)
    summary = ExactJSONField(default=dict)

    objects = models.Manager["Spreadsheet"]()

    def __str__(self) -> str:
        return str(self.pk)
