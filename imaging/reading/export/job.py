import zipfile
from typing import Any, cast

import numpy as np

from imaging.models import DicomExport, Study
from imaging.reading import studies
from imaging.reading.kind import ExamKind
from predictions.files import file_store, scratch
from predictions.jobs.registry import JobType, job_types
from predictions.models import Record
from predictions.records.kinds import kind_of

file_store.held_by(DicomExport, "file", owner="record")


class DicomExportJob(JobType[DicomExport, str]):
    model = DicomExport

    def compute(self, job: DicomExport) -> str:
        from ml.readers.dicom import outgoing  # the web process reads no DICOM

        record = job.record
        study, contours = Study.objects.get(record=record), None
        if phases := cast("ExamKind[Any]", kind_of(record)).contoured_phases(record):
            with file_store.read(study.masks) as stored:
                contours = outgoing.Contours(np.load(stored)["labels"], phases, record.model_version)
        with scratch.folder(job.pk) as folder, (folder / "packed").open("w+b") as file:
            series = file_store.copy_to(folder / "series", study.series)
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                for name, content in outgoing.files(series, contours):
                    archive.writestr(name, content)
            return studies.save(record.pk, "export.zip", file)

    def store(self, job: DicomExport, product: str) -> None:
        DicomExport.objects.filter(pk=job.pk).update(file=product)
        file_store.release(job.file)  # an earlier export's

    def has_its_files(self, job: DicomExport) -> bool:
        return job_types[Record].has_its_files(job.record)
