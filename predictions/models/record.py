from typing import Any
from uuid import UUID

from django.db import models
from django.urls import reverse
from django.utils import timezone

from accounts.models import User
from ml.band import Band
from predictions.models.fields import ExactJSONField
from predictions.models.history import changing_history
from predictions.models.job import Job


class RecordQuerySet(models.QuerySet["Record"]):
    def history_of(self, patient: User | UUID) -> "RecordQuerySet":
        """Newest first, without entries that have been corrected."""
        return self.filter(patient=patient, corrected_by=None).order_by("-occurred_at", "-created_at")

    def entries_of(self, patient: User | UUID) -> "RecordQuerySet":
        """The history as a person reads it, in which an import stands for all that it brought."""
        return self.history_of(patient).filter(part_of=None)

    def listed(self) -> "RecordQuerySet":
        """Without the job's own times and counts, which cost as much to load as the rest."""
        return self.defer(
            "queue",
            "attempts",
            "error",
            "created_at",
            "touched_at",
            "started_at",
            "finished_at",
        )

    def update(self, **fields: Any) -> int:
        with changing_history(*self.values_list("patient", flat=True)) as patients:
            return models.QuerySet.update(self.filter(patient__in=patients), **fields, facts_are_stale=True)

    def delete(self) -> tuple[int, dict[str, int]]:
        with changing_history(*self.values_list("patient", flat=True)) as patients:
            return models.QuerySet.delete(self.filter(patient__in=patients))

    delete.queryset_only = True  # type: ignore[attr-defined]


class Record(Job):
    """One entry in a patient's history: a form or a scan, with its result.

    `inputs` and `result` are the JSON of types that its kind declares: read them through `kind_of(record)`.
    Saving, updating or deleting one also drops its patient's stored plan, in the same transaction.
    """

    patient = models.ForeignKey(User, models.CASCADE, related_name="records", db_index=False)
    entered_by = models.ForeignKey(
        User,
        models.SET_NULL,
        null=True,
        related_name="entered_records",
        db_index=False,
        help_text="Empty if the patient entered it, or once that account has gone.",
    )
    entered_by_name = models.CharField(
        max_length=254, blank=True, help_text="Empty if the patient entered it."
    )
    kind = models.CharField(max_length=20)
    occurred_at = models.DateTimeField(default=timezone.now, help_text="Its place on the timeline.")
    inputs = ExactJSONField(default=dict)
    result = ExactJSONField(default=dict)
    band = models.PositiveSmallIntegerField(null=True, choices=[(band.value, band.slug) for band in Band])
    model_version = models.CharField(max_length=200, blank=True)
    model_checksum = models.CharField(max_length=200, blank=True)
    version = models.PositiveIntegerField(
        default=1, help_text="A marking makes a new one, and so does a job that is run again."
    )
    facts_are_stale = models.BooleanField(default=True, help_text="It has changed since they were derived.")
    corrected_by = models.ForeignKey(
        "self", models.CASCADE, null=True, related_name="corrects", db_index=False
    )

    part_of = models.ForeignKey(
        "self",
        models.CASCADE,
        null=True,
        related_name="parts",
        db_index=False,
        help_text="The import that brought it, which stands for it in the list of entries.",
    )

    objects = RecordQuerySet.as_manager()

    class Meta(Job.Meta):
        indexes = [
            *Job.Meta.indexes,
            # With the later columns, a search of one history reads only the rows that it returns.
            models.Index(
                fields=[
                    "patient",
                    "-occurred_at",
                    "-created_at",
                    "corrected_by",
                    "kind",
                    "state",
                    "part_of",
                    "id",
                ],
                name="record_history",
            ),
            models.Index(
                fields=[
                    "patient",
                    "kind",
                    "state",
                    "-occurred_at",
                    "-created_at",
                    "corrected_by",
                    "part_of",
                    "id",
                ],
                name="record_history_by_kind",
            ),
            # Without the nulls, or a planner that lacks statistics reads them all to find one patient's.
            models.Index(
                fields=["corrected_by"],
                condition=models.Q(corrected_by__isnull=False),
                name="record_corrected",
            ),
            models.Index(
                fields=["part_of"], condition=models.Q(part_of__isnull=False), name="record_part_of"
            ),
            models.Index(
                fields=["entered_by"], condition=models.Q(entered_by__isnull=False), name="record_entered_by"
            ),
            models.Index(
                fields=["patient"], condition=models.Q(facts_are_stale=True), name="record_stale_facts"
            ),
            # These three serve the admin's list and its filters.
            models.Index(fields=["created_at", "id"], name="record_created"),
            models.Index(fields=["kind", "created_at", "id"], name="record_kind"),
            models.Index(fields=["state", "created_at", "id"], name="record_state"),
        ]

    def __str__(self) -> str:
        return f"{self.kind} {self.pk}"

    def save(self, **options: Any) -> None:
        self.facts_are_stale = True
        if options.get("update_fields"):
            options["update_fields"] = [*options["update_fields"], "facts_are_stale"]
        with changing_history(self.patient_id):
            super().save(**options)

    def get_absolute_url(self) -> str:
        return reverse("record", args=[self.pk])

    def delete(self, *arguments: Any, **options: Any) -> tuple[int, dict[str, int]]:
        with changing_history(self.patient_id):
            # Nothing can be added to the record between finding its rows and deleting them.
            Record.objects.select_for_update().filter(pk=self.pk).exists()
            return super().delete(*arguments, **options)
