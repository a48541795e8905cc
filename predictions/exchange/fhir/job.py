"""Reading a portal's file, which can take a gigabyte of memory and so is no work for a web process."""

from datetime import timedelta
from typing import IO

from django.utils import timezone

from accounts.models import User
from ml.stored import as_json
from predictions.check.imported import ImportedValues
from predictions.exchange.fhir.importing import read_bundle
from predictions.files import file_store
from predictions.jobs import lifecycle
from predictions.jobs.registry import JobType
from predictions.models import FhirImport, Queue, State

KEPT = timedelta(hours=1)

file_store.held_by(FhirImport, "source")


class FhirImportJob(JobType[FhirImport, ImportedValues]):
    model = FhirImport

    def compute(self, job: FhirImport) -> ImportedValues:
        with file_store.read(job.source) as file:
            return read_bundle(file)

    def store(self, job: FhirImport, product: ImportedValues) -> None:
        FhirImport.objects.filter(pk=job.pk).update(found=as_json(product, ImportedValues))

    def ended(self, job: FhirImport) -> None:
        if job.state != State.FAILED:  # an admin's retry needs it
            FhirImport.objects.filter(pk=job.pk).update(source="")
            file_store.release(job.source)

    def has_its_files(self, job: FhirImport) -> bool:
        return bool(job.source) and super().has_its_files(job)

    def tidy(self) -> None:
        FhirImport.objects.filter(created_at__lt=timezone.now() - KEPT).delete()


def start_import(patient: User, sender: User, file: IO[bytes]) -> FhirImport:
    job = FhirImport(patient=patient, sender=sender, queue=Queue.SCANS)
    with file_store.drafting():
        job.source = file_store.save("imports", job.pk, "bundle.json", file)
        job.save()
    lifecycle.enqueue(job)
    return job


def found_in(job: FhirImport) -> ImportedValues:
    return ImportedValues.model_validate(job.found)
