"""Finds the exams among an upload's files."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import NoReturn

from ml.readers import candidates, limits
from ml.readers.archives.sources import AGAIN, FileWalk, Source
from ml.readers.candidates import Candidate, Progress
from ml.readers.dicom.studies import DicomStudy, StudySorter
from ml.readers.ecg_files.formats import Reader, reader_for
from ml.readers.exams import HEART_EXAMS, NoScan
from ml.readers.health_records.formats import PDF, PHOTO
from ml.readers.people import OnePerson
from ml.readers.wfdb import records as wfdb
from ml.refusal import Refusal
from ml.wording import Message, gettext_noop

MODALITIES = {
    "US": gettext_noop("This exam is an ultrasound with no pictures that we can read."),
    "XA": gettext_noop("This exam is an angiogram."),
    "CR": gettext_noop("This exam is an X-ray."),
    "DX": gettext_noop("This exam is an X-ray."),
    "MG": gettext_noop("This exam is a mammogram."),
    "NM": gettext_noop("This exam is a nuclear medicine scan."),
    "PT": gettext_noop("This exam is a PET scan."),
}
WHOLE = gettext_noop("Upload the whole folder or zip that the hospital gave you.")


@dataclass
class SortedFiles:
    dicom: StudySorter
    studies: list[DicomStudy] = field(default_factory=list)
    records: list[wfdb.WfdbFiles] = field(default_factory=list)
    ecg_files: list[tuple[Source, Reader]] = field(default_factory=list)
    pdfs: list[Source] = field(default_factory=list)
    niftis: list[Source] = field(default_factory=list)
    has_content: bool = False
    has_photo: bool = False
    skipped: Message | None = None

    def candidates(self) -> list[Candidate]:
        """Those of each DICOM study, WFDB record, other ECG file, PDF and NIfTI file, in that order."""
        scans = [study for study in self.studies if study.is_scan and not (study.waveforms or study.pdfs)]
        # ECGs are counted as they are read, since one that is there twice counts once.
        limits.check_exam_count(len(scans) + len(self.niftis))
        return [
            *(candidate for study in self.studies for candidate in _candidates_in(study)),
            *(Candidate(partial(candidates.wfdb_in, record)) for record in self.records),
            *(Candidate(partial(candidates.ecg_file_in, *file)) for file in self.ecg_files),
            *(Candidate(partial(candidates.pdf_in, pdf), came_along=bool(scans)) for pdf in self.pdfs),
            *(Candidate(partial(candidates.nifti_in, source)) for source in self.niftis),
        ]

    def why_no_exam(self) -> Refusal:
        if self.skipped:
            return Refusal(self.skipped)
        if self.dicom.has_damage:
            return Refusal(gettext_noop("The scan is damaged or cut short."), AGAIN)
        if self.dicom.has_index:
            return Refusal(
                gettext_noop("This file is only the disc's table of contents."),
                gettext_noop("Upload the whole folder that it is in."),
            )
        if self.dicom.found:
            return Refusal(
                gettext_noop("The upload holds only reports or screen captures, and no scan."), WHOLE
            )
        if self.pdfs or self.has_photo:
            return NoScan(
                gettext_noop("The upload holds no scan and no ECG traces, only text or pictures."),
                candidates.PICTURE,
            )
        if self.has_content:
            return NoScan(
                gettext_noop("The upload holds no scan and no ECG, only text, pictures or other files."),
                WHOLE,
            )
        return NoScan(gettext_noop("The upload is empty."), WHOLE)


def sort_files(
    walk: FileWalk, paths: Iterable[Path], progress: Progress, person: OnePerson | None = None
) -> SortedFiles:
    """By their headers alone. Raises `Refusal` if none can hold an exam."""
    files = SortedFiles(StudySorter(walk.budget, person))
    unknown: list[Source] = []  # a WFDB signal file has no mark of its own
    for source, stream, head in walk.files(paths):
        progress(walk.seen / walk.found)
        files.has_content |= bool(head)
        if head[128:132] != b"DICM" and (head[344:348] == b"n+1\0" or head[4:8] == b"n+2\0"):
            files.niftis.append(source)
        elif files.dicom.add(source, stream, head):
            continue
        elif PDF.match(head):
            files.pdfs.append(source)
        elif wfdb.is_header(head):
            files.records.append(wfdb.WfdbFiles(source, unknown))
        elif reader := reader_for(head):
            files.ecg_files.append((source, reader))
        else:
            files.has_photo |= bool(PHOTO.match(head))
            unknown.append(source)
    files.studies, files.skipped = files.dicom.scans(), walk.skipped
    if not (files.studies or files.records or files.ecg_files or files.pdfs or files.niftis):
        raise files.why_no_exam()
    return files


def _candidates_in(study: DicomStudy) -> Iterator[Candidate]:
    if "MR" in study.modalities:
        yield Candidate(partial(candidates.cine_in, study))
    if "CT" in study.modalities:
        yield Candidate(partial(candidates.ct_in, study))
    if study.ultrasound:
        yield Candidate(partial(candidates.echo_in, study))
    has_images = bool(study.ultrasound) or not study.modalities.isdisjoint({"MR", "CT"})
    for source in study.waveforms:
        yield Candidate(partial(candidates.waveform_in, source, study), came_along=has_images)
    if study.waveforms and not has_images:
        return  # its PDFs are printouts of those
    is_ecg = "ECG" in study.modalities
    for source in study.pdfs:
        yield Candidate(partial(candidates.wrapped_pdf_in, source), came_along=study.is_scan and not is_ecg)
    if study.is_scan and not has_images and not (is_ecg and study.pdfs):
        yield Candidate(partial(_refuse, study))


def _refuse(study: DicomStudy, budget: limits.Budget, _: Progress) -> NoReturn:
    if "ECG" in study.modalities:
        raise Refusal(candidates.NO_TRACES)
    known = (what for code, what in MODALITIES.items() if code in study.modalities)
    raise Refusal(next(known, gettext_noop("This exam is another kind of scan.")), HEART_EXAMS)
