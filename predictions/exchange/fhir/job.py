"""Reading a portal's file, which can take a gigabyte of memory and so is no work for a web process."""

from datetime import timedelta
from typing import IO

from django.utils import timezone
from pydantic import TypeAdapter

from accounts.models import User
from predictions.check.imported import Found
from predictions.exchange.fhir.importing import read_bundle
from predictions.files import file_store
from predictions.jobs import lifecycle
from predictions.jobs.registry import JobType
from predictions.models import FhirImport, Queue

KEPT = timedelta(hours=1)
STORED_FOUND = TypeAdapter(Found)

file_store.held_by(FhirImport, "source")


class FhirImportJob(JobType[FhirImport, Found]):
    model = FhirImport

    def compute(self, job: FhirImport) -> Found:
        with file_store.read(job.source) as file:
            return read_bundle(file)

    def store(self, job: FhirImport, product: Found) -> None:
        FhirImport.objects.filter(pk=job.pk).update(found=STORED_FOUND.dump_python(product, mode="json"))

    def ended(self, job: FhirImport) -> None:
        FhirImport.objects.filter(pk=job.pk).update(source="")
        file_store.release(job.source)

    def tidy(self) -> None:
        FhirImport.objects.filter(created_at__lt=timezone.now() - KEPT).delete()


def start_import(patient: User, sender: User, file: IO[bytes]) -> FhirImport:
    job = FhirImport(patient=patient, sender=sender, queue=Queue.SCANS)
    with file_store.drafting():
        job.source = file_store.save("imports", job.pk, "bundle.json", file)
        job.save()
    lifecycle.enqueue(job)
    return job


def found_in(job: FhirImport) -> Found:
    return STORED_FOUND.validate_python(job.found)
