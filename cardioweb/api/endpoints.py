import hashlib
import uuid
from http import HTTPStatus
from typing import Annotated, Any, Self
from uuid import UUID

from django.db.models import Prefetch, QuerySet
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404
from django.utils import timezone
from ninja import Body, Field, File, Header, Router, Schema, Status, UploadedFile
from ninja.pagination import PageNumberPagination, paginate

from accounts.access import clinician_of, log_access, patient_for, user_of
from accounts.models import Action, Share, User
from cardioweb.api.schemas import Entry, Patient, Problem, UploadReport, Vitals
from imaging.intake import parts, reports, uploads
from imaging.models import Upload
from ml.inputs.numbers import is_ambiguous
from predictions.check.form import HealthForm
from predictions.check.layout import ONLY_AFTER
from predictions.check.saving import save_check
from predictions.exchange.fhir import views as fhir_views
from predictions.models import Record
from predictions.records.access import record_for
from predictions.records.adding import TooManyEntries
from predictions.records.kinds import prefetched

router = Router()
VitalsBody = Body[Vitals]  # type: ignore[valid-type]
PROBLEMS = frozenset({400, 401, 404, 413, 422, 429})
RetryKey = Annotated[
    str,
    Header(
        alias="Idempotency-Key",
        description="The same content under the same key is one record. Without a key, the day stands in for one.",
    ),
]


class Pages(PageNumberPagination):
    class Input(Schema):
        page: int = Field(1, ge=1, le=10**6)
        page_size: int | None = Field(None, ge=1, le=100)


class RecordPages(Pages):
    def paginate_queryset(self, *arguments: Any, **options: Any) -> Any:
        page = super().paginate_queryset(*arguments, **options)
        return page | {self.items_attribute: prefetched(page[self.items_attribute])}


class Rejected(Exception):
    def __init__(self, why: str, status: int, fields: dict[str, str] | None = None) -> None:
        super().__init__(why)
        self.status, self.fields = status, fields or {}

    @classmethod
    def because_of(cls, fields: dict[str, str]) -> Self:
        return cls("These fields are wrong, so nothing was done.", HTTPStatus.UNPROCESSABLE_ENTITY, fields)


@router.post(
    "/checks", response={202: Entry, PROBLEMS: Problem}, url_name="add_check", summary="Submit vitals"
)
def add_check(
    request: HttpRequest, vitals: VitalsBody, patient: UUID | None = None, key: RetryKey = ""
) -> Status[Record]:
    """A clinician names a patient who shares with them."""
    whose = patient_for(request, patient)
    answers = {name: _as_typed(value) for name, value in vars(vitals).items() if value is not None}
    if answers.pop("emergency") == "True":
        raise Rejected("Nothing was scored.", HTTPStatus.UNPROCESSABLE_ENTITY)
    form = HealthForm(answers | {"token": _identity(request, key)}, earlier=None)
    if not form.is_valid():
        raise Rejected.because_of({name: " ".join(map(str, errors)) for name, errors in form.errors.items()})
    if stray := [
        name for name in ONLY_AFTER if answers.get(name, "False") != "False" and name not in form.answers
    ]:
        raise Rejected.because_of({name: "Only where {} is {}.".format(*ONLY_AFTER[name]) for name in stray})
    try:
        record_id = save_check(form, whose, user_of(request), timezone.now())
    except TooManyEntries as error:
        raise Rejected("That is too many checks in one hour.", HTTPStatus.TOO_MANY_REQUESTS) from error
    return Status(202, record_for(request, record_id, Action.OPENED_RESULT))


@router.post(
    "/scans",
    response={202: Entry, PROBLEMS: Problem},
    url_name="add_scan",
    summary="Add a scan or any other file",
)
def add_scan(
    request: HttpRequest, files: File[list[UploadedFile]], patient: UUID | None = None, key: RetryKey = ""
) -> Status[Record | Upload]:
    """A zip, or up to 100 loose files. The id is the upload's, and then its first record's too."""
    whose = patient_for(request, patient)
    digest = hashlib.sha256()
    for part in parts.cut(files):
        digest.update(part)
    upload_id = _identity(request, key, whose.pk, digest.hexdigest())
    try:
        uploads.send_whole(whose, user_of(request), files, upload_id)
    except uploads.Declined as declined:
        raise Rejected(str(declined), declined.status) from declined
    return Status(202, record(request, upload_id))


@router.get(
    "/uploads/{upload_id}",
    response={200: UploadReport, PROBLEMS: Problem},
    url_name="upload",
    summary="List all that an upload gave",
)
def upload(request: HttpRequest, upload_id: UUID) -> Upload:
    found = get_object_or_404(reports.visible_to(user_of(request)), pk=upload_id)
    log_access(user_of(request), found.patient_id, Action.OPENED_RESULT, found.pk)
    return found


@router.get(
    "/records",
    response={200: list[Entry], PROBLEMS: Problem},
    url_name="history",
    summary="Page through a history",
)
@paginate(RecordPages, page_size=20)
def history(request: HttpRequest, patient: UUID | None = None) -> QuerySet[Record]:
    whose = patient_for(request, patient)
    log_access(user_of(request), whose.pk, Action.OPENED_HISTORY)
    return Record.objects.history_of(whose).listed().prefetch_related("reviews")


@router.get(
    "/records/{record_id}",
    response={200: Entry, PROBLEMS: Problem},
    url_name="record",
    summary="Follow a job",
)
def record(request: HttpRequest, record_id: UUID) -> Record | Upload:
    user = user_of(request)
    if waiting := reports.in_place_of_record(user, record_id):
        log_access(user, waiting.patient_id, Action.OPENED_RESULT, waiting.pk)
        return waiting
    return record_for(request, record_id, Action.OPENED_RESULT)


@router.get(
    "/patients",
    response={200: list[Patient], PROBLEMS: Problem},
    url_name="patients",
    summary="List a clinician's patients",
)
@paginate(Pages, page_size=100)
def patients(request: HttpRequest) -> QuerySet[Share]:
    # A join would look up every patient on the pages before this one.
    shares = Share.objects.with_clinician(clinician_of(request)).only("patient").order_by("pk")
    return shares.prefetch_related(Prefetch("patient", User.objects.only("name", "email")))


@router.get(
    "/fhir",
    response={200: None, PROBLEMS: Problem},
    url_name="fhir",
    openapi_extra={
        "responses": {200: {"content": {"application/fhir+json": {"schema": {"type": "object"}}}}}
    },
    summary="Export a history as FHIR R4",
)
def fhir(request: HttpRequest, patient: UUID | None = None) -> HttpResponse:
    return fhir_views.export(request, patient)


def _as_typed(value: object) -> str:
    """In JSON a point is never between thousands, and a fourth decimal says so."""
    return f"{value}0" if isinstance(value, float) and is_ambiguous(str(value)) else str(value)


def _identity(request: HttpRequest, key: str, *parts: object) -> UUID:
    return uuid.uuid5(user_of(request).pk, repr((key or timezone.localdate(), *parts)))
