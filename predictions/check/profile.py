from dataclasses import dataclass
from datetime import date

from django.utils import timezone

from accounts.models import User
from predictions.models import Record

FORM = "form"


@dataclass(frozen=True)
class Profile:
    sex: str
    age_years: float
    height_cm: float
    weight_kg: float
    as_of: date


def latest_form(patient: User) -> Record | None:
    return Record.objects.history_of(patient).filter(kind=FORM).first()


def profile_of(patient: User) -> Profile | None:
    """What the patient last told us about their body, if they have filled in a form."""
    record = latest_form(patient)
    if record is None:
        return None
    answers = record.inputs["answers"]
    as_of = timezone.localdate(record.occurred_at)
    return Profile(answers["sex"], answers["age"], answers["height_cm"], answers["weight_kg"], as_of)
