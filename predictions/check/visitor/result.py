from django.utils import timezone

from ml.model_folder import ModelUnavailable
from ml.refusal import Refusal
from ml.stored import as_json
from ml.wording import packed
from predictions.check.form import HealthForm
from predictions.check.kind import CHECK, single_check
from predictions.check.presenter import CheckPresenter
from predictions.models import Record, State


def unsaved_result(form: HealthForm) -> CheckPresenter:
    """What saving the check and running its job would give, on a record that has no patient and no row."""
    now = timezone.now()
    inputs = form.inputs(timezone.localdate(now))
    result = single_check(inputs, now).before_model()
    record = Record(
        kind=CHECK.name,
        occurred_at=now,
        state=State.DONE,
        inputs=as_json(inputs, CHECK.inputs_type),
        result=as_json(result, CHECK.result_type),
    )
    try:
        outcome = CHECK.compute(record)
        result, record.model_version = outcome.result, outcome.model_version
    except Refusal as refusal:
        record.state, record.message = State.REFUSED, packed(refusal.message)
    except ModelUnavailable as unavailable:
        record.state, record.message = State.FAILED, packed(unavailable.message)
    return CheckPresenter(record, inputs, result)
