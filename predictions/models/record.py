from typing import Any
from uuid import UUID

from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import Share, User
from ml.band import Band
from predictions import file_store, kinds
from predictions.models.job import Job

# A result that nobody has reviewed, or a refusal whose answers still call for attention.
AWAITS_REVIEW = models.Q(reviewed_at=None, corrected_by=None) & (
    models.Q(state="done") | models.Q(band__isnull=False)
)


class RecordQuerySet(models.QuerySet["Record"]):
    def visible_to(self, user: User) -> "RecordQuerySet":
        if not user.is_clinician:
            return self.filter(patient=user)
        shared = Share.objects.with_clinician(user).filter(patient=models.OuterRef("patient"))
        return self.filter(models.Q(patient=user) | models.Exists(shared))

    def history_of(self, patient: User | UUID) -> "RecordQuerySet":
        """Newest first, without entries that have been corrected."""
        return self.filter(patient=patient, corrected_by=None).order_by("-occurred_at", "-created_at")


class Record(Job):
    """One entry in a patient's history: a form or a scan, with its result."""

    patient = models.ForeignKey(User, models.CASCADE, related_name="records", db_index=False)
    entered_by_name = models.CharField(
        max_length=254, blank=True, help_text="Empty if the patient entered it."
    )
    kind = models.CharField(max_length=20)
    occurred_at = models.DateTimeField(default=timezone.now, help_text="Its place on the timeline.")
    inputs = models.JSONField(default=dict)
    result = models.JSONField(default=dict)
    band = models.PositiveSmallIntegerField(null=True, choices=[(band.value, band.slug) for band in Band])
    model_version = models.CharField(max_length=200, blank=True)
    model_checksum = models.CharField(max_length=200, blank=True)
    reviewed_at = models.DateTimeField(null=True)
    corrected_by = models.ForeignKey("self", models.CASCADE, null=True, related_name="corrects")

    objects = RecordQuerySet.as_manager()

    class Meta(Job.Meta):
        indexes = [
            *Job.Meta.indexes,
            models.Index(fields=["patient", "-occurred_at", "-created_at"], name="record_history"),
            models.Index(
                fields=["patient", "-band", "state", "reviewed_at", "corrected_by"], name="record_work_list"
            ),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    def get_absolute_url(self) -> str:
        return reverse("record", args=[self.pk])

    @property
    def handler(self) -> kinds.Kind:
        return kinds.registered[self.kind]

    @property
    def sort(self) -> str:
        return self.kind

    def compute(self) -> dict[str, Any]:
        return self.handler.compute(self).as_fields()

    def ended(self) -> None:
        self.handler.ended(self)

    def discard(self) -> None:
        file_store.settle(self.pk)
