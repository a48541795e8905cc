from django.db import models

from accounts.models import User
from predictions.models.fields import ExactJSONField
from predictions.models.job import Job


class FhirImport(Job):
    """A portal's file, and what a worker found in it to fill in a form. It is in nobody's history."""

    patient = models.ForeignKey(User, models.CASCADE, related_name="+")
    sender = models.ForeignKey(User, models.CASCADE, related_name="fhir_imports")
    source = models.CharField(max_length=200, blank=True, help_text="Empty once it has been read.")
    found = ExactJSONField(default=dict)

    objects = models.Manager["FhirImport"]()

    class Meta(Job.Meta):
        verbose_name = "FHIR import"

    def __str__(self) -> str:
        return str(self.pk)
