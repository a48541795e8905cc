from datetime import datetime
from uuid import UUID

from django.utils import timezone

from accounts.models import User
from predictions.check.form import HealthForm
from predictions.check.kind import CHECK, single_check
from predictions.records.adding import add_once, new_record
from predictions.records.kinds import Outcome


def save_check(form: HealthForm, patient: User, entered_by: User, when: datetime) -> UUID:
    """Adds the check with its guideline scores and advice, and queues the model."""
    occurred_at = form.corrected_check.occurred_at if form.corrected_check else when
    inputs = form.inputs(timezone.localdate(occurred_at))
    result = single_check(inputs, occurred_at).before_model()
    return add_once(
        new_record(
            patient, CHECK, inputs, occurred_at=occurred_at, outcome=Outcome(result, band=result.band)
        ),
        entered_by,
        token=form.cleaned_data["token"],
        content=[inputs.answers, list(inputs.carried)],
        correcting=form.corrected_check,
    )
