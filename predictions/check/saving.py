from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from accounts.models import User
from ml.risk import assessment
from predictions.check.form import HealthForm
from predictions.check.profile import FORM
from predictions.records import kinds
from predictions.records.adding import add_once, new_record
from predictions.records.untyped import Untyped


def save_check(form: HealthForm, patient: User, entered_by: User, when: datetime) -> UUID:
    """Adds the check with its guideline scores, and queues the model."""
    occurred_at = form.earlier.occurred_at if form.earlier and form.correcting else when
    inputs = form.inputs(timezone.localdate(occurred_at))
    result = assessment.from_guidelines(form.person, settings.OFFERED_SCORES)
    outcome = kinds.Outcome(Untyped(**result), band=assessment.band_of(result))
    record = new_record(
        patient, kinds.registered[FORM], Untyped(**inputs), occurred_at=occurred_at, outcome=outcome
    )
    content = [inputs["answers"], inputs["carried"]]
    return add_once(
        record, entered_by, token=form.cleaned_data["token"], content=content, is_correction=form.correcting
    )
