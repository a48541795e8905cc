"""A de-identified series as other systems expect one, and a cine's contours as DICOM SEG."""

import io
import secrets
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryFile

import highdicom
import numpy as np
from pydicom import Dataset, dcmread
from pydicom.sr.codedict import codes

from ml.readers import limits
from ml.readers.archives.sources import FileWalk
from ml.readers.dicom.cine.assembly import reference_plane
from ml.readers.dicom.cine.stack import Stack, choose_stack
from ml.readers.dicom.conformance import MAKER, complete
from ml.readers.dicom.copies import encoded
from ml.readers.dicom.studies import StudySorter
from ml.refusal import Refusal

# In the order of the labels 1, 2 and 3.
SEGMENTS = {
    "Right ventricular cavity": codes.SCT.RightVentricle,
    "Left ventricular myocardium": codes.SCT.LeftVentricleMyocardium,
    "Left ventricular cavity": codes.SCT.LeftVentricle,
}


@dataclass(frozen=True)
class Contours:
    labels: np.ndarray  # shaped like the cine's pixels
    phases: Mapping[str, int]  # a SEG is written for each, under this name
    model: str


def files(series: Path, contours: Contours | None) -> Iterator[tuple[str, bytes]]:
    """From the zip of a study's de-identified copies."""
    pseudonym, images = f"CW{secrets.token_hex(6)}", {}  # archives file a study under its patient's ID
    with zipfile.ZipFile(series) as copies:
        for name in copies.namelist():
            if not name.endswith(".dcm"):
                raise Refusal(
                    "This scan was not uploaded as DICOM. Its images and contours are in the patient's own download."
                )
            image = dcmread(io.BytesIO(copies.read(name)))
            complete(image, pseudonym)
            yield f"images/{name}", encoded(image)
            image.pop("PixelData", None)
            images[image.SOPInstanceUID] = image
    if contours:
        stack = _stack_in(series)
        for number, (name, phase) in enumerate(contours.phases.items(), start=2):
            sources = [images[frames[phase].sop_uid] for frames in stack.frames]
            yield (
                f"contours/{name}.dcm",
                encoded(
                    _segmentation(stack, sources, contours.labels[:, phase], contours.model, name, number)
                ),
            )


def _stack_in(series: Path) -> Stack:
    sorter = StudySorter(limits.Budget())
    with TemporaryFile() as spool:
        for file in FileWalk(sorter.budget, spool).files([series]):
            sorter.add(*file)
    (study,) = sorter.scans()
    return choose_stack(study.mr_frames)


def _segmentation(
    stack: Stack, sources: Sequence[Dataset], labels: np.ndarray, model: str, name: str, number: int
) -> Dataset:
    """The labels lie on the grid that most slices share, each at its own slice's depth."""
    grid = reference_plane(stack)
    normal = grid.axes[2]
    corners = [
        np.array(grid.position) + ((beat.plane.centre - grid.centre) @ normal) * normal
        for beat in stack.beats
    ]
    pitch = float(np.median(np.diff(stack.positions)))  # a contour stands for the gap between slices too
    algorithm = highdicom.AlgorithmIdentificationSequence(
        MAKER, codes.cid7162.ArtificialIntelligence, model[:64]
    )
    measures = highdicom.PixelMeasuresSequence(grid.spacing, pitch, pitch)
    segmentation = highdicom.seg.Segmentation(
        source_images=[source for source in sources if (source.Rows, source.Columns) == grid.shape],
        pixel_array=labels,
        segmentation_type="BINARY",
        segment_descriptions=[
            highdicom.seg.SegmentDescription(
                index, label, codes.SCT.AnatomicalStructure, code, "AUTOMATIC", algorithm
            )
            for index, (label, code) in enumerate(SEGMENTS.items(), start=1)
        ],
        plane_orientation=highdicom.PlaneOrientationSequence("PATIENT", grid.orientation),
        plane_positions=[highdicom.PlanePositionSequence("PATIENT", corner) for corner in corners],
        pixel_measures=measures,
        omit_empty_frames=False,
        series_instance_uid=highdicom.UID(),
        series_number=number,
        series_description=f"Automatic contours, {name}",
        sop_instance_uid=highdicom.UID(),
        instance_number=1,
        manufacturer=MAKER,
        manufacturer_model_name=MAKER,
        software_versions=model[:64],
        device_serial_number="0",
    )
    # highdicom takes the images' own thickness wherever the contours lie on their grid.
    segmentation.SharedFunctionalGroupsSequence[0].PixelMeasuresSequence = measures
    return segmentation
