from datetime import datetime
from uuid import UUID

from django.conf import settings
from django.utils import timezone

from accounts.models import User
from ml.risk import assessment
from predictions.check.form import HealthForm
from predictions.check.kind import CHECK
from predictions.records.adding import add_once, new_record
from predictions.records.kinds import Outcome


def save_check(form: HealthForm, patient: User, entered_by: User, when: datetime) -> UUID:
    """Adds the check with its guideline scores, and queues the model."""
    occurred_at = form.earlier_check.occurred_at if form.earlier_check and form.correcting else when
    inputs = form.inputs(timezone.localdate(occurred_at))
    result = assessment.from_guidelines(form.person, settings.OFFERED_SCORES)
    return add_once(
        new_record(
            patient, CHECK, inputs, occurred_at=occurred_at, outcome=Outcome(result, band=result.band)
        ),
        entered_by,
        token=form.cleaned_data["token"],
        content=[inputs.answers, inputs.carried],
        is_correction=form.correcting,
    )
