"""A patient's history, for their download."""

from collections.abc import Iterator
from typing import IO

from accounts.export import as_json
from accounts.models import User
from predictions.files import file_store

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
    "band",
    "model_version",
    "model_checksum",
    "corrected_by_id",
)


def history_files(patient: User) -> Iterator[tuple[str, IO[bytes]]]:
    for record in patient.records.order_by("occurred_at").prefetch_related("reviews").iterator(200):
        folder = f"history/{record.occurred_at:%Y-%m-%d}-{record.kind}-{record.pk}"
        reviews = [
            {
                "by": review.clinician_name,
                "verdict": review.verdict,
                "note": review.note,
                "at": review.created_at,
            }
            for review in record.reviews.all()
        ]
        yield (
            f"{folder}/record.json",
            as_json({name: getattr(record, name) for name in FIELDS} | {"reviews": reviews}),
        )
        for name, file in record.handler.files(record):
            yield f"{folder}/{name}", file


def spreadsheet_files(owner: User) -> Iterator[tuple[str, IO[bytes]]]:
    for sheet in owner.spreadsheets.exclude(scored=""):
        yield f"files/{sheet.pk}.csv", file_store.read(sheet.scored)
