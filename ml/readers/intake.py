"""From files as people bring them to typed volumes and waveforms: the public face of `ml.readers.dicom`."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import NoReturn

import numpy as np

from ml.readers import limits
from ml.readers.archives.sources import Source, Upload
from ml.readers.dicom import people
from ml.readers.dicom.assembly import assemble, reference_plane
from ml.readers.dicom.ct import read_ct
from ml.readers.dicom.exams import Study, find_exams
from ml.readers.dicom.pixels import LOSSY, read_pixels
from ml.readers.dicom.stack import choose_stack
from ml.readers.dicom.waveforms import Waveform, read_waveform
from ml.readers.exams import Cine, Ct, Ecg, Exam, check_spacing
from ml.readers.notes import Note, sentences
from ml.readers.wfdb import records as wfdb
from ml.refusal import Refusal

Outcome = Exam | Refusal
Progress = Callable[[float], None]

MODALITIES = {
    "US": "an ultrasound scan",
    "XA": "an angiogram",
    "CR": "an X-ray",
    "DX": "an X-ray",
    "MG": "a mammogram",
    "NM": "a nuclear medicine scan",
    "PT": "a PET scan",
}
COPY_NAMES = ("cine-*.dcm", "cine.nii", "ct-*.dcm", "ecg.dcm")
HEADERS_SHARE = 0.4  # of the progress reported


def read_upload(
    paths: Iterable[Path | str], *, progress: Progress | None = None, copies: Path | None = None
) -> list[Outcome]:
    """Read `paths` as one person's upload, and return one outcome for each exam in it (at least one).

    A path is a folder, a zip (with zips inside, `limits.MAX_ZIP_DEPTH` deep in all), a DICOM file, a 4-D
    NIfTI cine or a file of a WFDB record. Files are recognised by content. An outcome is a `Cine`, a `Ct`
    or an `Ecg`, or the `Refusal` that says why that exam gives none.

    `progress` is called on the calling thread with the share done, rising to 1, at most about 100 times.

    With `copies`, an exam at index `i` of the result is also written, de-identified, to the flat folder
    `copies / str(i)`, replacing files of an earlier attempt. Reading that folder gives the same exam.

    Raises `Refusal` when the upload as a whole can't be used: it holds no scan, or several people, or is
    past a limit, or is a zip that can't be opened.
    """
    report = _Reporter(progress)
    budget = limits.Budget()
    outcomes: list[Outcome] = []
    with TemporaryFile() as spool:
        found = find_exams(Upload(budget, spool), map(Path, paths), partial(report, 0, HEADERS_SHARE))
        readers = [reader for each in found for reader in _readers(each)]
        share = (1 - HEADERS_SHARE) / len(readers)
        for index, (read, is_extra) in enumerate(readers):
            folder = copies / str(len(outcomes)) if copies else None
            step = partial(report, HEADERS_SHARE + index * share, 0.9 * share)
            try:
                outcome = read(_Reading(budget, step, folder))
                if not _is_repeat(outcome, outcomes):
                    outcomes.append(outcome)
                elif folder:
                    _emptied(folder).rmdir()
            except Refusal as refusal:
                if not is_extra:
                    outcomes.append(Refusal(str(refusal)))  # without the traceback, which holds on to pixels
    report(0, 1, 1)
    return outcomes


def write_nifti_labels(source: Path, labels: np.ndarray, destination: Path) -> None:
    """Write `labels`, shaped like the pixels of the Cine read from the NIfTI file `source`, on its grid.

    The new file has the source's affine and header, and is gzipped if its name ends in `.gz`. Raises
    `Refusal` rather than overwrite the source.
    """
    from ml.readers.nifti import cine as nifti  # nibabel is slow to import

    nifti.write_labels(source, labels, destination)


@dataclass(frozen=True)
class _Reading:
    budget: limits.Budget
    progress: Progress
    folder: Path | None  # for the copies


def _readers(found: Study | wfdb.Uploaded | Source) -> Iterator[tuple[Callable[[_Reading], Exam], bool]]:
    """A reader for each exam, and whether it merely came along, as a scanner's trace of the pulse does."""
    if isinstance(found, Source):
        yield partial(_read_nifti, found), False
        return
    if isinstance(found, wfdb.Uploaded):
        yield partial(_read_wfdb, found), False
        return
    if "MR" in found.modalities:
        yield partial(_read_cine, found), False
    if "CT" in found.modalities:
        yield partial(_read_ct, found), False
    has_images = not found.modalities.isdisjoint({"MR", "CT"})
    for waveform in found.waveforms:
        yield partial(_read_waveform, waveform, found), has_images
    if not has_images and not found.waveforms:
        yield partial(_refuse, found), False


def _is_repeat(exam: Exam, earlier: list[Outcome]) -> bool:
    """Discs and downloads often hold one ECG twice."""
    return isinstance(exam, Ecg) and any(
        isinstance(other, Ecg) and np.array_equal(exam.leads, other.leads, equal_nan=True)
        for other in earlier
    )


def _refuse(study: Study, reading: _Reading) -> NoReturn:
    if "ECG" in study.modalities:
        raise Refusal(
            "This is a picture or PDF of an ECG, which we can't measure. "
            "Ask the clinic for the recording itself, as a DICOM waveform."
        )
    name = next(
        (name for code, name in MODALITIES.items() if code in study.modalities), "another kind of scan"
    )
    raise Refusal(f"This exam is {name}. Upload a heart MRI, a calcium CT or a 12-lead ECG.")


def _read_nifti(source: Source, reading: _Reading) -> Cine:
    from ml.readers.nifti import cine as nifti

    cine = nifti.read_nifti(source, reading.budget)
    if reading.folder:
        nifti.write_copy(_emptied(reading.folder), cine)
    return cine


def _read_wfdb(record: wfdb.Uploaded, reading: _Reading) -> Ecg:
    return _copied_ecg(wfdb.read_wfdb(record, reading.budget), reading.folder)


def _read_waveform(waveform: Waveform, study: Study, reading: _Reading) -> Ecg:
    ecg = read_waveform(waveform, reading.budget)
    return _copied_ecg(replace(ecg, warnings=sentences(study.notes)), reading.folder)


def _copied_ecg(ecg: Ecg, folder: Path | None) -> Ecg:
    if folder:
        from ml.readers.dicom.copies import write_ecg_copy

        write_ecg_copy(_emptied(folder), ecg)
    return ecg


def _read_ct(study: Study, reading: _Reading) -> Ct:
    ct = replace(
        read_ct(study.ct_images, study.notes, reading.budget, reading.progress),
        subject=people.subject(study.tags),
        exam_date=people.exam_date(study.tags),
    )
    if reading.folder:
        from ml.readers.dicom.copies import write_ct_copies

        write_ct_copies(_emptied(reading.folder), ct)
    return ct


def _read_cine(study: Study, reading: _Reading) -> Cine:
    stack = choose_stack(study.mr_frames)
    reference = reference_plane(stack)
    frames = [frame for beat in stack.beats for frame in beat.frames]
    limits.check_size(*reference.shape, max(len(frames), len(stack.beats) * stack.rhythm.phases))
    check_spacing(reference.spacing, stack.coverage / len(stack.beats))
    stored = read_pixels(frames, reading.budget, reading.progress)
    stack.notes.update(study.notes)
    if any(frame.image.syntax in LOSSY for frame in frames):
        stack.notes.add(Note.LOSSY)
    rhythm = stack.rhythm
    times = [round((rhythm.delay + phase) * (rhythm.step_ms or 0), 3) for phase in range(rhythm.phases)]
    cine = Cine(
        pixels=assemble(stack, reference, stored),
        pixel_spacing_mm=reference.spacing,
        slice_positions_mm=tuple(round(position, 4) for position in stack.positions),
        phase_times_ms=tuple(times) if rhythm.step_ms else None,
        subject=people.subject(study.tags),
        exam_date=people.exam_date(study.tags),
        warnings=sentences(stack.notes),
    )
    if reading.folder:
        from ml.readers.dicom.copies import write_copies  # pydicom is slow to import

        write_copies(_emptied(reading.folder), stack, stored, cine.subject, cine.exam_date)
    return cine


def _emptied(folder: Path) -> Path:
    """The folder, without the copies that an interrupted attempt left there."""
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    for stale in (file for pattern in COPY_NAMES for file in folder.glob(pattern)):
        stale.unlink()
    return folder


class _Reporter:
    """Passes on progress in whole percent, and never backwards, though an inner zip adds to the work."""

    def __init__(self, progress: Progress | None) -> None:
        self.progress = progress
        self.percent = 0

    def __call__(self, start: float, share: float, done: float) -> None:
        percent = int(100 * (start + share * done))
        if self.progress and percent > self.percent:
            self.percent = percent
            self.progress(percent / 100)
