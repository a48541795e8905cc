from dataclasses import dataclass
from datetime import date

from django.utils import timezone

from accounts.models import User
from predictions.check.kind import CHECK
from predictions.models import Record


@dataclass(frozen=True)
class Profile:
    sex: str
    age_years: float
    height_cm: float
    weight_kg: float
    as_of: date


def latest_check(patient: User) -> Record | None:
    return Record.objects.history_of(patient).filter(kind=CHECK.name).first()


def profile_of(patient: User) -> Profile | None:
    """What the patient last told us about their body, if they have filled in a form."""
    record = latest_check(patient)
    if record is None:
        return None
    inputs, as_of = CHECK.inputs_of(record), timezone.localdate(record.occurred_at)
    return Profile(inputs.sex, inputs.age, inputs.quantity("height_cm"), inputs.quantity("weight_kg"), as_of)
