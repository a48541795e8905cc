from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from accounts.models import User
from ml.risk import assessment
from predictions.check.form import HealthForm
from predictions.check.profile import FORM
from predictions.records.adding import add_once


def save_check(form: HealthForm, patient: User, entered_by: User, when: datetime) -> UUID:
    """Adds the check with its guideline scores, and queues the model."""
    occurred_at = form.earlier.occurred_at if form.earlier and form.correcting else when
    inputs = form.inputs(timezone.localdate(occurred_at))
    result = assessment.from_guidelines(form.person, settings.OFFERED_SCORES)
    return add_once(
        patient,
        entered_by,
        FORM,
        token=form.cleaned_data["token"],
        content=[inputs["answers"], inputs["carried"]],
        is_correction=form.correcting,
        occurred_at=occurred_at,
        inputs=inputs,
        result=result,
        band=assessment.band_of(result),
    )
