import shutil
import zipfile

import numpy as np

from imaging import storage
from imaging.models import DicomExport, Study
from ml.readers.dicom import outgoing
from predictions.files import file_store, scratch


def pack(export: DicomExport) -> str:
    record = export.record
    study, contours = Study.objects.get(record=record), None
    if beat := record.result.get("beat"):
        with file_store.read(study.masks) as stored:
            phases = {"end-diastole": beat["ed_phase"], "end-systole": beat["es_phase"]}
            contours = outgoing.Contours(np.load(stored)["labels"], phases, record.model_version)
    with scratch.folder(export.pk) as folder:
        series, packed = folder / "series", folder / "packed"
        with file_store.read(study.series) as stored, series.open("wb") as copy:
            shutil.copyfileobj(stored, copy)
        with packed.open("w+b") as file:
            with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
                for name, content in outgoing.files(series, contours):
                    archive.writestr(name, content)
            return file_store.save(storage.STUDIES, record.pk, "export.zip", file)
