"""What the form shows before anything is typed."""

from django.core import signing
from django.core.exceptions import BadRequest
from django.http import HttpRequest
from django.utils.translation.trans_real import parse_accept_lang_header
from pydantic import ValidationError

from accounts.models import User
from ml.inputs import units
from predictions.check.answers import EnteredQuantity, FormAnswers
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
    """From the browser's language. It is too weak a clue to fill in the country, which changes the result."""
    languages = parse_accept_lang_header(request.headers.get("Accept-Language", ""))
    region = languages[0][0].rpartition("-")[2] if languages else ""
    return {name: EnteredQuantity(unit=unit.label) for name, unit in UNITS_BY_REGION.get(region, {}).items()}


def as_entered(earlier: FormAnswers) -> Initial:
    return {**earlier.answers, **earlier.typed}


def seal(draft: Draft, patient: User) -> str:
    """It travels with the form, so that what comes back is compared with what the person was shown."""
    return signing.dumps(draft.model_dump(mode="json"), salt=f"draft:{patient.pk}", compress=True)


def unseal(sealed: str, patient: User) -> Draft:
    try:
        return Draft.model_validate(signing.loads(sealed, salt=f"draft:{patient.pk}"))
    except (signing.BadSignature, ValidationError) as error:
        raise BadRequest from error
