"""What the form shows before anything is typed."""

from collections.abc import Iterable, Mapping

from django.core import signing
from django.core.exceptions import BadRequest
from django.http import HttpRequest
from django.utils.translation.trans_real import parse_accept_lang_header
from pydantic import ValidationError

from accounts.models import User
from ml.inputs import units
from ml.inputs.catalogue import COUNTRIES
from predictions.check.answers import EnteredQuantity, FormAnswers
from predictions.check.fields import QUANTITY_BOXES
from predictions.check.result import Draft

Initial = dict[str, float | str | EnteredQuantity]  # by the name of the form's field

US_UNITS = {"height_cm": units.FEET, "weight_kg": units.POUNDS, "waist_cm": units.INCHES}
SI_UNITS = {
    "total_cholesterol": units.CHOLESTEROL_MMOL,
    "hdl": units.CHOLESTEROL_MMOL,
    "ldl": units.CHOLESTEROL_MMOL,
    "triglycerides": units.TRIGLYCERIDES_MMOL,
    "apob": units.APOB_G,
    "hba1c": units.HBA1C_MMOL,
    "creatinine": units.CREATININE_UMOL,
    "uacr": units.UACR_MG_MMOL,
}
UNITS_BY_REGION = {"us": US_UNITS} | dict.fromkeys(
    ("gb", "ie", "au", "nz", "nl", "se", "no", "dk", "fi"), SI_UNITS
)


def likely_units(request: HttpRequest) -> Initial:
    usual = UNITS_BY_REGION.get(likely_country(request).lower(), {})
    return {name: EnteredQuantity(unit=unit.label) for name, unit in usual.items()}


def likely_country(request: HttpRequest) -> str:
    """From the browser's language. The country changes the result, so this is offered and never filled in."""
    languages = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    subtags = languages[0][0].upper().split("-")[1:] if languages else []
    return next((subtag for subtag in subtags if subtag in COUNTRIES), "")


def as_entered(earlier: FormAnswers) -> Initial:
    return {**earlier.answers, **earlier.typed}


def as_posted(entered: Mapping[str, float | str | EnteredQuantity]) -> dict[str, str]:
    """What a browser would send for a form that shows these."""
    posted: dict[str, str] = {}
    for name, value in entered.items():
        boxes = value if isinstance(value, EnteredQuantity) else (str(value),)
        posted |= dict(zip(field_names([name]), boxes, strict=False))
    return posted


def field_names(names: Iterable[str]) -> list[str]:
    return [name + suffix for name in names for suffix in QUANTITY_BOXES]


def posted_answers(posted: Mapping[str, str], names: Iterable[str]) -> dict[str, str]:
    """The boxes of those of the questions that have an answer."""
    answered = (name for name in names if posted.get(name))
    return {field: posted[field].strip() for field in field_names(answered) if posted.get(field)}


def seal(draft: Draft, patient: User) -> str:
    """It travels with the form, so that what comes back is compared with what the person was shown."""
    return signing.dumps(draft.model_dump(mode="json"), salt=f"draft:{patient.pk}", compress=True)


def unseal(sealed: str, patient: User) -> Draft:
    try:
        return Draft.model_validate(signing.loads(sealed, salt=f"draft:{patient.pk}"))
    except (signing.BadSignature, ValidationError) as error:
        raise BadRequest from error
