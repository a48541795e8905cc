from datetime import datetime
from typing import Any, Literal
from uuid import UUID

from ninja import Schema
from pydantic import BaseModel, ConfigDict, Field, create_model, model_validator

from accounts.models import Share
from accounts.wording import say
from imaging.intake import reports
from imaging.models import Upload
from ml.inputs.catalogue import INPUTS
from ml.inputs.fields import Choice, Quantity
from predictions.check.layout import ASKED
from predictions.models import Record, State
from predictions.records.kinds import kind_of
from predictions.records.timeline import summary_of
from predictions.records.verdicts import verdicts_of

JobState = Literal["queued", "running", "done", "refused", "failed"]
_AS_SUBMITTED = {"no": False, "yes": True} | {str(digit): digit for digit in range(10)}


def _field(declared: Quantity | Choice) -> tuple[Any, Any]:
    kind: Any
    described: dict[str, Any] = {
        "description": f"{declared.question or declared.label} {declared.hint}".strip()
    }
    if isinstance(declared, Quantity):
        kind = int if declared.whole else float
        described = {
            "ge": declared.low,
            "le": declared.high,
            "description": f"{declared.label}, {declared.units[0].label}",
        }
    else:
        kind = (
            bool
            if list(declared.options) == ["no", "yes"]
            else Literal[tuple(int(each) if each.isdigit() else each for each in declared.options)]
        )
    return (kind, Field(**described)) if declared.required else (kind | None, Field(None, **described))


_ANSWERS: dict[str, Any] = {name: _field(INPUTS[name]) for name in ASKED}
_EXAMPLE: dict[str, Any] = {
    "age": 55,
    "sex": "male",
    "height_cm": 178,
    "weight_kg": 80,
    "smoking": "never",
    "diabetes": False,
}
Vitals = create_model(
    "Vitals",
    __doc__="The form's answers in standard units. One that is null or left out is unknown.",
    __config__=ConfigDict(extra="forbid", strict=True, json_schema_extra={"examples": [_EXAMPLE]}),
    emergency=(
        bool,
        Field(False, description="Signs of a heart attack or stroke now. If so, nothing is scored."),
    ),
    **_ANSWERS,
)


class Problem(Schema):
    detail: str
    fields: dict[str, str] = Field({}, description="What is wrong with each field, where that is the cause.")


class Patient(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    id: UUID
    name: str
    email: str

    @model_validator(mode="before")
    @classmethod
    def from_share(cls, share: Share) -> Any:
        return share.patient


class Review(BaseModel):
    model_config = ConfigDict(from_attributes=True)

    clinician_name: str
    verdict: Literal["agree", "disagree", "more"]
    note: str
    version: int = Field(description="Of the entry, as its author saw it. 0 is the check that it corrects.")
    is_of_current_version: bool = Field(description="If not, its agreement or dispute no longer counts.")
    right_values: dict[str, float | str] = Field(description="What its author gave in place of the result's.")
    created_at: datetime


class UploadReport(Schema):
    id: UUID
    patient_id: UUID
    state: JobState
    progress: float
    message: str = Field(description="Why it gave no record, if it was refused or failed.")
    record_ids: list[UUID]
    exam_refusals: list[str] = Field(description="Why some of several exams or files gave no record.")
    repeats: list[UUID] = Field(description="The earlier records whose exams it held again.")
    import_pages: list[str] = Field(description="Where each import in it waits to be checked and confirmed.")

    @staticmethod
    def resolve_exam_refusals(upload: Upload) -> list[str]:
        return list(map(say, upload.exam_refusals))

    @staticmethod
    def resolve_import_pages(upload: Upload) -> list[str]:
        return [each.get_absolute_url() for each in reports.waiting_imports(upload)]

    @staticmethod
    def resolve_record_ids(upload: Upload) -> list[UUID]:
        return list(reports.records_of(upload).values_list("pk", flat=True))


class Entry(BaseModel):
    id: UUID
    patient_id: UUID
    kind: str
    state: JobState = Field(description="Ask again while it is queued or running.")
    awaits_confirmation: bool = Field(
        description="It has no result until the patient says that it is theirs, or confirms the import."
    )
    progress: float
    message: str = Field(description="Why there is no result, if it was refused or failed.")
    occurred_at: datetime
    entered_by_name: str = Field(description="Empty if the patient entered it.")
    corrected_by_id: UUID | None
    band: Literal["low", "borderline", "raised", "high"] | None
    summary: str
    answers: dict[str, bool | int | float | str] | None
    result: dict[str, Any] | None = Field(description="Its keys depend on the kind. Risks run from 0 to 1.")
    model_version: str
    version: int = Field(description="A signing makes a new one, and so does a job that is run again.")
    is_disputed: bool = Field(description="A clinician disagrees with this version of the result.")
    reviews: list[Review]

    @model_validator(mode="before")
    @classmethod
    def from_row(cls, row: Record | Upload) -> dict[str, Any]:
        return vars(row) | (_of_record(row) if isinstance(row, Record) else _of_upload(row))


def _of_record(record: Record) -> dict[str, Any]:
    kind, has_ended, is_unconfirmed = (
        kind_of(record),
        not record.is_pending,
        record.state == State.UNCONFIRMED,
    )
    answers, reviews = kind.answers(record), list(record.reviews.all())
    # A refused check has no numbers, but may still carry an urgent step.
    published = kind.published(record) if has_ended else None
    return {
        "state": State.DONE.value if is_unconfirmed else record.state,  # no worker will change it
        "awaits_confirmation": is_unconfirmed,
        "band": band.slug if (band := kind.band(record)) is not None and has_ended else None,
        "summary": summary_of(record),
        "answers": answers and {name: _as_submitted(value) for name, value in answers.items()},
        "result": published and published.model_dump(mode="json"),
        "is_disputed": bool(verdicts_of(record, reviews).disputes),
        "reviews": reviews,
    }


def _of_upload(upload: Upload) -> dict[str, Any]:
    """It stands for its first record until that exists, and for good if it gave none."""
    return dict.fromkeys(("corrected_by_id", "band", "answers", "result")) | {
        "kind": "upload",
        "awaits_confirmation": upload.state == State.DONE and vars(upload)["awaits_confirmation"],
        "occurred_at": upload.created_at,
        "summary": f"Already in the history: {', '.join(upload.repeats)}" if upload.repeats else "",
        "model_version": "",
        "version": 1,
        "is_disputed": False,
        "reviews": [],
    }


def _as_submitted(answer: str | float) -> bool | str | float:
    return _AS_SUBMITTED.get(answer, answer) if isinstance(answer, str) else answer
