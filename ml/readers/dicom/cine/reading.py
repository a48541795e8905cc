"""A study's short-axis cine, with what its copy is written from."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ml.readers import limits
from ml.readers.dicom.cine.assembly import assemble, reference_plane
from ml.readers.dicom.cine.numbering import starts_late
from ml.readers.dicom.cine.other_views import OtherViews, read_other_views
from ml.readers.dicom.cine.stack import Stack, choose_stack
from ml.readers.dicom.details import with_details
from ml.readers.dicom.frames import Frame
from ml.readers.dicom.pixels import is_lossy, read_pixels
from ml.readers.dicom.studies import DicomStudy
from ml.readers.exams import Cine, check_spacing
from ml.readers.notes import Note, as_warnings


@dataclass(frozen=True)
class DicomCine:
    cine: Cine
    stack: Stack
    stored: dict[Frame, np.ndarray]
    other_views: OtherViews


def read_cine(study: DicomStudy, budget: limits.Budget, progress: Callable[[float], None]) -> DicomCine:
    stack = choose_stack(study.mr_frames)
    reference, rhythm = reference_plane(stack), stack.rhythm
    frames = [frame for beat in stack.beats for frame in beat.frames]
    limits.check_size(*reference.shape, max(len(frames), len(stack.beats) * rhythm.phases))
    check_spacing(reference.spacing, stack.coverage / len(stack.beats))
    stored = read_pixels(frames, budget, progress)
    notes = stack.notes | study.notes | ({Note.LOSSY} if is_lossy(frames) else set())
    if starts_late(stack, study.mr_frames):
        notes.add(Note.STARTS_LATE)
    views = read_other_views(study.mr_frames, stack, budget)
    if not views.are_all:
        notes.add(Note.VIEWS_LEFT_OUT)
    times = [round((rhythm.delay + phase) * (rhythm.step_ms or 0), 3) for phase in range(rhythm.phases)]
    cine = Cine(
        pixels=assemble(stack, reference, stored),
        pixel_spacing_mm=reference.spacing,
        slice_positions_mm=tuple(round(position, 4) for position in stack.positions),
        phase_times_ms=tuple(times) if rhythm.step_ms else None,
        warnings=as_warnings(notes),
        orientation=tuple(round(value, 4) for value in reference.orientation),
        other_views=tuple(views.beats.values()),
    )
    return DicomCine(with_details(cine, study.details), stack, stored, views)
