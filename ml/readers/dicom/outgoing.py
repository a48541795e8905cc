"""A de-identified study as other systems expect one, with what was made of it."""

import hashlib
import io
import zipfile
from collections.abc import Iterator, Mapping
from pathlib import Path
from tempfile import TemporaryFile

from pydicom import Dataset, dcmread

from ml.readers import limits
from ml.readers.archives.sources import FileWalk
from ml.readers.dicom.cine.stack import Stack, choose_stack
from ml.readers.dicom.conformance import complete
from ml.readers.dicom.copies import encoded
from ml.readers.dicom.results import segmentation
from ml.readers.dicom.results.report import Segmentations, structured_report
from ml.readers.dicom.results.types import Results
from ml.readers.dicom.studies import StudySorter
from ml.refusal import Refusal
from ml.wording import gettext_noop as _


def files(series: Path, results: Results | None) -> Iterator[tuple[str, bytes]]:
    """From the zip of a study's de-identified copies."""
    images = {}
    with zipfile.ZipFile(series) as copies:
        for name in sorted(copies.namelist()):
            if not name.endswith(".dcm"):
                raise Refusal(
                    _("This scan did not come as a hospital's own files."),
                    _("Download the patient's whole record instead, which holds its images and outlines."),
                )
            image = dcmread(io.BytesIO(copies.read(name)))
            complete(image, _pseudonym(image))
            yield f"images/{name}", encoded(image)
            image.pop("PixelData", None)
            images[image.SOPInstanceUID] = image
    if results:
        segmentations = _segmentations(series, images, results)
        for contours, dataset in segmentations.items():
            yield f"contours/{contours.name}.dcm", encoded(dataset)
        yield "report.dcm", encoded(structured_report(results, list(images.values()), segmentations))


def _pseudonym(image: Dataset) -> str:
    """An archive files a study under its patient's ID, so every export of it must give the same one."""
    return "CW" + hashlib.sha256(image.StudyInstanceUID.encode()).hexdigest()[:12]


def _segmentations(series: Path, images: Mapping[str, Dataset], results: Results) -> Segmentations:
    if clips := {image.InstanceNumber: image for image in images.values() if image.Modality == "US"}:
        return {each: segmentation.of_clip(clips[each.clip], each, results) for each in results.contours}
    if all(contours.phase is None for contours in results.contours):
        return {each: segmentation.of_ct(list(images.values()), each, results) for each in results.contours}
    stack = _stack_in(series)
    return {
        each: segmentation.of_cine(
            stack, [images[frames[each.phase or 0].sop_uid] for frames in stack.frames], each, results
        )
        for each in results.contours
    }


def _stack_in(series: Path) -> Stack:
    sorter = StudySorter(limits.Budget())
    with TemporaryFile() as spool:
        for file in FileWalk(sorter.budget, spool).files([series]):
            sorter.add(*file)
    (study,) = sorter.scans()
    return choose_stack(study.mr_frames)
