from django.db import models

from predictions.models.fields import ExactJSONField
from predictions.models.job import Job
from predictions.models.record import Record


class SecondOpinions(Job):
    """What the other hybrids make of a heart check. A job of its own, so the patient's result never waits."""

    record = models.OneToOneField(Record, models.CASCADE, related_name="second_opinions")
    result = ExactJSONField(default=dict)
    model_version = models.CharField(max_length=200, blank=True)
    model_checksum = models.CharField(max_length=200, blank=True)

    objects = models.Manager["SecondOpinions"]()

    class Meta(Job.Meta):
        verbose_name_plural = "second opinions"

    def __str__(self) -> str:
        return f"Second opinions on {self.record_id}"
