"""A patient's history, for their download."""

from collections.abc import Iterator

from django.utils import timezone

from accounts.export import HeldFile, json_file
from accounts.models import User
from accounts.wording import say
from predictions.records.kinds import kind_of

FIELDS = (
    "id",
    "kind",
    "state",
    "message",
    "created_at",
    "occurred_at",
    "entered_by_name",
    "inputs",
    "result",
    "version",
    "band",
    "model_version",
    "model_checksum",
    "corrected_by_id",
)


def history_files(patient: User) -> Iterator[HeldFile]:
    records = patient.records.order_by("occurred_at").prefetch_related("reviews", "seen_versions__clinician")
    for record in records.iterator(200):
        folder = f"history/{timezone.localdate(record.occurred_at)}-{record.kind}-{record.pk}"
        reviews = [
            {
                "by": review.clinician_name,
                "verdict": review.verdict,
                "note": review.note,
                "version": review.version,
                "right_values": review.right_values,
                "at": review.created_at,
            }
            for review in record.reviews.all()
        ]
        seen = [{"by": str(each.clinician), "version": each.version} for each in record.seen_versions.all()]
        whole = {name: getattr(record, name) for name in FIELDS} | {"reviews": reviews, "seen": seen}
        whole["message"] = say(record.message)
        for file in (json_file("record.json", whole), *kind_of(record).files(record)):
            yield HeldFile(f"{folder}/{file.name}", file.open)
