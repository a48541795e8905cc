"""The jobs that have failed, of every registered type."""

from collections.abc import Iterator
from dataclasses import dataclass

from predictions.jobs.registry import job_types
from predictions.models import Job, State

MOST_LISTED = 50  # of each table


@dataclass(frozen=True)
class Failure:
    kind: str
    job: Job


@dataclass(frozen=True)
class Table:
    label: str  # its model's
    title: str
    count: int
    latest: list[Failure]


def by_table() -> Iterator[Table]:
    for model, job_type in job_types.items():
        failed = model.objects.filter(state=State.FAILED).order_by("-created_at")
        if latest := [Failure(job_type.name_of(job), job) for job in failed[:MOST_LISTED]]:
            yield Table(model._meta.label, str(model._meta.verbose_name_plural), failed.count(), latest)
