"""Home readings and medicines. A clinician can read a patient's, and only the patient can change them."""

from datetime import date, datetime
from http import HTTPStatus
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpRequest
from django.utils import timezone
from ninja import Field, Router, Schema, Status
from ninja.pagination import paginate
from pydantic import AwareDatetime, BaseModel, ConfigDict, ValidationError

from accounts.access import log_access, patient_for, user_of
from accounts.models import Action, User, lock_accounts
from cardioweb.api.endpoints import PROBLEMS, Pages, Rejected
from cardioweb.api.schemas import Problem
from predictions.diary import presenter
from predictions.diary import saving as diary
from predictions.diary.result import MEASURES, NewReading, measured
from predictions.diary.views import own_reading
from predictions.form_parts import sentences_in
from predictions.medicines import saving as medicines
from predictions.medicines.form import MedicineForm
from predictions.medicines.kind import MEDICINE, medicines_of
from predictions.medicines.presenter import MedicinePresenter
from predictions.medicines.result import Medicine
from predictions.medicines.views import own_medicine
from predictions.models import Reading
from predictions.plan.stored import plan_of

router = Router()


class SentReading(BaseModel):
    """A blood pressure, a resting pulse or a weight, measured at home."""

    model_config = ConfigDict(
        extra="forbid",
        json_schema_extra={
            "examples": [{"taken_at": "2026-03-27T07:30:00+01:00", "systolic_bp": 128, "diastolic_bp": 79}]
        },
    )

    taken_at: AwareDatetime = Field(description="With its offset. Z stands for your own time zone.")
    systolic_bp: float | None = Field(None, strict=True, description="mmHg")
    diastolic_bp: float | None = Field(None, strict=True, description="mmHg")
    pulse: float | None = Field(None, strict=True, description="Beats a minute")
    weight_kg: float | None = Field(None, strict=True)


class HeldReading(Schema):
    id: UUID
    record_id: UUID
    taken_at: datetime
    systolic_bp: float | None
    diastolic_bp: float | None
    pulse: float | None
    weight_kg: float | None
    is_dangerous: bool

    @staticmethod
    def resolve_taken_at(reading: Reading) -> datetime:
        return reading.clock_time


class SavedReading(HeldReading):
    advice: list[str] = Field(description="Show these to the person at once. Empty for an ordinary reading.")

    @staticmethod
    def resolve_advice(reading: Reading) -> list[str]:
        notices = presenter.notices(plan_of(reading.patient_id), measured(reading), reading.day)
        return [each.in_full for each in notices]


class SentMedicine(BaseModel):
    model_config = ConfigDict(extra="forbid", json_schema_extra={"examples": [{"name": "ramipril"}]})

    name: str
    dose: str = ""
    started_on: date | None = None
    stopped_on: date | None = None
    is_stopped: bool = Field(False, description="Needed only if the day on which it stopped is unknown.")


class ListedMedicine(BaseModel):
    id: UUID = Field(description="Also that of its record.")
    name: str
    dose: str
    started_on: date | None
    stopped_on: date | None
    is_stopped: bool
    classes: list[str] = Field(description="Empty if the name is not a common heart medicine's generic one.")


@router.get(
    "/readings",
    response={200: list[HeldReading], PROBLEMS: Problem},
    url_name="readings",
    summary="Page through home readings",
)
@paginate(Pages, page_size=100)
def readings(request: HttpRequest, patient: UUID | None = None) -> QuerySet[Reading]:
    return _opened(request, patient).readings.order_by("-day", "-time", "pk")


@router.post(
    "/readings",
    response={201: SavedReading, PROBLEMS: Problem},
    url_name="readings",
    summary="Add a home reading",
)
def add_reading(request: HttpRequest, sent: SentReading) -> Status[Reading]:
    """The same values at the same moment are one reading."""
    patient, reading = _oneself(request), _reading(sent)
    same = {name: getattr(reading, name) for name in ("taken_at", *MEASURES)}
    with lock_accounts(patient.pk):
        held = patient.readings.filter(day=reading.taken_at.date(), **same).first()
        return Status(201, held or diary.add_reading(patient, reading))


@router.put(
    "/readings/{reading_id}",
    response={200: SavedReading, PROBLEMS: Problem},
    url_name="reading",
    summary="Correct a home reading",
)
def correct_reading(request: HttpRequest, reading_id: UUID, sent: SentReading) -> Reading:
    return diary.correct_reading(own_reading(request, reading_id), _reading(sent))


@router.delete(
    "/readings/{reading_id}",
    response={204: None, PROBLEMS: Problem},
    url_name="reading",
    summary="Delete a home reading",
)
def delete_reading(request: HttpRequest, reading_id: UUID) -> Status[None]:
    diary.delete_reading(own_reading(request, reading_id))
    return Status(204, None)


@router.get(
    "/medicines",
    response={200: list[ListedMedicine], PROBLEMS: Problem},
    url_name="medicines",
    summary="Page through medicines",
)
@paginate(Pages, page_size=100)
def listed_medicines(request: HttpRequest, patient: UUID | None = None) -> list[ListedMedicine]:
    return list(map(_listed, medicines_of(_opened(request, patient).pk)))


@router.post(
    "/medicines",
    response={201: ListedMedicine, PROBLEMS: Problem},
    url_name="medicines",
    summary="Add a medicine",
)
def add_medicine(request: HttpRequest, sent: SentMedicine) -> Status[ListedMedicine]:
    """The same name, dose and days are one medicine."""
    record, _is_new = medicines.add_medicine(_oneself(request), _medicine(sent))
    return Status(201, _listed(MEDICINE.present(record)))


@router.put(
    "/medicines/{record_id}",
    response={200: ListedMedicine, PROBLEMS: Problem},
    url_name="medicine",
    summary="Update a medicine",
)
def change_medicine(request: HttpRequest, record_id: UUID, sent: SentMedicine) -> ListedMedicine:
    record = own_medicine(request, record_id)
    medicines.change_medicine(record, _medicine(sent))
    return _listed(MEDICINE.present(record))


@router.delete(
    "/medicines/{record_id}",
    response={204: None, PROBLEMS: Problem},
    url_name="medicine",
    summary="Delete a medicine that was listed by mistake",
)
def delete_medicine(request: HttpRequest, record_id: UUID) -> Status[None]:
    own_medicine(request, record_id).delete()
    return Status(204, None)


def _opened(request: HttpRequest, patient_id: UUID | None) -> User:
    patient = patient_for(request, patient_id)
    log_access(user_of(request), patient.pk, Action.OPENED_HISTORY)
    return patient


def _oneself(request: HttpRequest) -> User:
    """Or what was meant for a patient would go into the clinician's own history."""
    if "patient" in request.GET:
        raise Rejected.because_of({"patient": "Only the patient can add to this."})
    return user_of(request)


def _reading(sent: SentReading) -> NewReading:
    try:
        reading = NewReading(**dict(sent))
    except ValidationError as error:
        raise Rejected(" ".join(sentences_in(error)), HTTPStatus.UNPROCESSABLE_ENTITY) from error
    # UTC says nothing of the clock at home, which is what tells morning from evening.
    taken_at = reading.taken_at if reading.taken_at.utcoffset() else timezone.localtime(reading.taken_at)
    return reading.model_copy(update={"taken_at": taken_at})


def _medicine(sent: SentMedicine) -> Medicine:
    form = MedicineForm(dict(sent) | {"is_stopped": sent.is_stopped or sent.stopped_on is not None})
    if not form.is_valid():
        raise Rejected.because_of({name: " ".join(map(str, errors)) for name, errors in form.errors.items()})
    return form.medicine


def _listed(listed: MedicinePresenter) -> ListedMedicine:
    return ListedMedicine.model_validate(
        dict(listed.medicine) | {"id": listed.record.pk, "classes": listed.medicine.classes}
    )
