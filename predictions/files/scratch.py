"""A job's working folder, on its worker's own disk."""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory
from uuid import UUID

from django.conf import settings

from predictions.models.job import State, job_models


@contextmanager
def folder(job_id: UUID) -> Iterator[Path]:
    """Named for its job, so that what a killed worker leaves can be found."""
    with TemporaryDirectory(
        prefix=f"job.{job_id}.", dir=settings.FILE_UPLOAD_TEMP_DIR, ignore_cleanup_errors=True
    ) as name:
        yield Path(name)


def tidy() -> None:
    for path in list(Path(settings.FILE_UPLOAD_TEMP_DIR).glob("job.*")):
        job_id = path.name.split(".")[1]
        if not any(model.objects.filter(pk=job_id, state=State.RUNNING).exists() for model in job_models()):
            shutil.rmtree(path, ignore_errors=True)
