"""What a worker needs to know about each table of jobs. Apps register theirs at start-up."""

from abc import ABC, abstractmethod
from collections.abc import Collection
from contextlib import AbstractContextManager
from typing import Any, Generic, TypeVar

from django.db import transaction

from predictions.files import file_store
from predictions.models import Job, State

J = TypeVar("J", bound=Job)
Product = TypeVar("Product")


class JobType(ABC, Generic[J, Product]):
    model: type[J]

    @abstractmethod
    def compute(self, job: J) -> Product:
        """Runs outside any transaction, perhaps more than once. Raises Refusal when the input is at fault."""

    @abstractmethod
    def store(self, job: J, product: Product) -> None:
        """Runs once, in the transaction that ends the job."""

    def state_after(self, product: Product) -> State:
        return State.DONE

    def ending(self, job: J) -> AbstractContextManager[Any]:
        """The transaction that ends the job, with any lock that `store` and `ended` need."""
        return transaction.atomic()

    def ended(self, job: J) -> None:
        """Runs last in that transaction, however the job ended."""

    def has_its_files(self, job: J) -> bool:
        """Whether all that `compute` reads is still in the store, so that a retry could work."""
        return all(map(file_store.exists, file_store.held_files(job.pk)))

    def restarted(self, job: J) -> None:
        """Runs in the transaction that queues it again, after it had ended."""

    def name_of(self, job: J) -> str:
        """In logs and metrics."""
        return str(self.model._meta.model_name)

    def names(self) -> list[str]:
        """All that `name_of` can give."""
        return [str(self.model._meta.model_name)]

    def warm_up(self, queues: Collection[str]) -> None:
        """Load models, when a worker for these queues starts."""

    def tidy(self) -> None:
        """Remove what has expired. Workers call it every minute."""


job_types: dict[type[Job], JobType[Any, Any]] = {}


def register(*types: JobType[Any, Any]) -> None:
    job_types.update({each.model: each for each in types})
