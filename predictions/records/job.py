"""A record as a job. Its kind does the work."""

import logging
from collections.abc import Collection
from contextlib import AbstractContextManager
from typing import Any, cast

from ml.model_folder import ModelUnavailable
from ml.stored import as_json
from predictions.jobs.registry import JobType
from predictions.models import Record, State
from predictions.models.history import changing_history
from predictions.records import kinds
from predictions.records.kinds import ComputedKind, Outcome, Question
from predictions.records.versions import start_new_version

logger = logging.getLogger(__name__)

Product = Outcome[Any] | Question[Any]


class RecordJob(JobType[Record, Product]):
    model = Record

    def compute(self, job: Record) -> Product:
        return _kind_of(job).compute(job)

    def state_after(self, product: Product) -> State:
        return State.UNCONFIRMED if isinstance(product, Question) else State.DONE

    def ending(self, job: Record) -> AbstractContextManager[Any]:
        return changing_history(job.patient_id)

    def store(self, job: Record, product: Product) -> None:
        kind, row = _kind_of(job), Record._base_manager.filter(pk=job.pk)
        if isinstance(product, Question):
            job.inputs = as_json(product.inputs, kind.inputs_type)
            row.update(inputs=job.inputs)
            return
        job.result = as_json(product.result, kind.result_type)
        job.model_version, job.model_checksum = product.model_version, product.model_checksum
        job.band = job.band if product.band is None else product.band
        row.update(
            result=job.result,
            band=job.band,
            model_version=job.model_version,
            model_checksum=job.model_checksum,
        )
        kind.store(job, product)

    def restarted(self, job: Record) -> None:
        start_new_version(job)

    def ended(self, job: Record) -> None:
        Record._base_manager.filter(pk=job.pk).update(facts_are_stale=True)
        _kind_of(job).ended(job)

    def name_of(self, job: Record) -> str:
        return job.kind

    def names(self) -> list[str]:
        return [kind.name for kind in _computed_kinds()]

    def warm_up(self, queues: Collection[str]) -> None:
        for kind in _computed_kinds():
            try:
                if kind.queue in queues:
                    kind.warm_up()
            except ModelUnavailable as unavailable:
                logger.warning("%s", unavailable)


def _kind_of(record: Record) -> ComputedKind[Any, Any]:
    """No other kind of record is ever queued."""
    return cast("ComputedKind[Any, Any]", kinds.kind_of(record))


def _computed_kinds() -> list[ComputedKind[Any, Any]]:
    return [kind for kind in kinds.registered.values() if isinstance(kind, ComputedKind)]
