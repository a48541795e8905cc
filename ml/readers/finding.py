"""Finds the exams among an upload's files, and says how each is read and copied."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import NoReturn

from ml.readers import limits
from ml.readers.archives.sources import AGAIN, FileWalk, Source
from ml.readers.dicom import copies
from ml.readers.dicom.cine.reading import read_cine
from ml.readers.dicom.ct.series import read_ct
from ml.readers.dicom.details import with_details
from ml.readers.dicom.studies import DicomStudy, StudySorter
from ml.readers.dicom.waveforms import read_waveform
from ml.readers.exams import Exam
from ml.readers.notes import sentences
from ml.readers.wfdb import records as wfdb
from ml.refusal import Refusal

MODALITIES = {
    "US": "an ultrasound scan",
    "XA": "an angiogram",
    "CR": "an X-ray",
    "DX": "an X-ray",
    "MG": "a mammogram",
    "NM": "a nuclear medicine scan",
    "PT": "a PET scan",
}

Progress = Callable[[float], None]
ExamAndCopier = tuple[Exam, Callable[[Path], None]]  # the second writes the exam's copy into a folder


class NoScan(Refusal):
    """Nothing in the upload is, or may be, part of a scan."""


@dataclass(frozen=True)
class Candidate:
    """Files that should give one exam."""

    read: Callable[[limits.Budget, Progress], ExamAndCopier]
    came_along: bool = False  # as a scanner's trace of the pulse does, whose refusal is no news


@dataclass(frozen=True)
class SortedFiles:
    studies: list[DicomStudy]
    records: list[wfdb.WfdbFiles]
    niftis: list[Source]


def sort_files(walk: FileWalk, paths: Iterable[Path], progress: Progress) -> SortedFiles:
    """By their headers alone. Raises `Refusal` if they hold no exam."""
    dicom = StudySorter(walk.budget)
    niftis: list[Source] = []
    records: list[wfdb.WfdbFiles] = []
    unknown: list[Source] = []  # a WFDB signal file has no mark of its own
    has_content = False
    for source, stream, head in walk.files(paths):
        progress(walk.seen / walk.found)
        has_content |= bool(head)
        if head[128:132] != b"DICM" and (head[344:348] == b"n+1\0" or head[4:8] == b"n+2\0"):
            niftis.append(source)
        elif dicom.add(source, stream, head):
            continue
        elif wfdb.is_header(head):
            records.append(wfdb.WfdbFiles(source, unknown))
        else:
            unknown.append(source)
    studies = dicom.scans()
    if not (studies or records or niftis):
        may_be_scan = walk.skipped or dicom.has_damage or dicom.has_index or dicom.found
        raise (Refusal if may_be_scan else NoScan)(walk.skipped or _why_nothing(dicom, has_content))
    return SortedFiles(studies, records, niftis)


def find_candidates(walk: FileWalk, paths: Iterable[Path], progress: Progress) -> list[Candidate]:
    """Those of each DICOM study, then each WFDB record, then each NIfTI file, in the order found."""
    files = sort_files(walk, paths, progress)
    # ECGs are counted as they are read, since one that is there twice counts once.
    limits.check_exam_count(sum(not study.waveforms for study in files.studies) + len(files.niftis))
    return [
        *(candidate for study in files.studies for candidate in _candidates_in(study)),
        *(Candidate(partial(_read_wfdb, record)) for record in files.records),
        *(Candidate(partial(_read_nifti, source)) for source in files.niftis),
    ]


def _candidates_in(study: DicomStudy) -> Iterator[Candidate]:
    if "MR" in study.modalities:
        yield Candidate(partial(_read_cine, study))
    if "CT" in study.modalities:
        yield Candidate(partial(_read_ct, study))
    has_images = not study.modalities.isdisjoint({"MR", "CT"})
    for source in study.waveforms:
        yield Candidate(partial(_read_waveform, source, study), came_along=has_images)
    if not has_images and not study.waveforms:
        yield Candidate(partial(_refuse, study))


def _read_cine(study: DicomStudy, budget: limits.Budget, progress: Progress) -> ExamAndCopier:
    read = read_cine(study, budget, progress)
    return read.cine, partial(copies.write_cine_copies, read=read)


def _read_ct(study: DicomStudy, budget: limits.Budget, progress: Progress) -> ExamAndCopier:
    ct = with_details(read_ct(study.ct_images, study.notes, budget, progress), study.details)
    return ct, partial(copies.write_ct_copies, ct=ct)


def _read_waveform(source: Source, study: DicomStudy, budget: limits.Budget, _: Progress) -> ExamAndCopier:
    ecg = replace(read_waveform(source, budget), warnings=sentences(study.notes))
    return ecg, partial(copies.write_ecg_copy, ecg=ecg)


def _read_wfdb(files: wfdb.WfdbFiles, budget: limits.Budget, _: Progress) -> ExamAndCopier:
    ecg = wfdb.read_wfdb(files, budget)
    return ecg, partial(copies.write_ecg_copy, ecg=ecg)


def _read_nifti(source: Source, budget: limits.Budget, _: Progress) -> ExamAndCopier:
    from ml.readers.nifti import cine as nifti  # nibabel is slow to import

    cine = nifti.read_nifti(source, budget)
    return cine, partial(nifti.write_copy, cine=cine)


def _refuse(study: DicomStudy, budget: limits.Budget, _: Progress) -> NoReturn:
    if "ECG" in study.modalities:
        raise Refusal(
            "This is a picture or PDF of an ECG, which we can't measure. "
            "Ask the clinic for the recording itself, as a DICOM waveform."
        )
    name = next(
        (name for code, name in MODALITIES.items() if code in study.modalities), "another kind of scan"
    )
    raise Refusal(f"This exam is {name}. Upload a heart MRI, a calcium CT or a 12-lead ECG.")


def _why_nothing(dicom: StudySorter, has_content: bool) -> str:
    whole = "Upload the whole folder or zip that the hospital gave you."
    if dicom.has_damage:
        return f"The scan is damaged or cut short. {AGAIN}"
    if dicom.has_index:
        return "DICOMDIR is only the disc's table of contents. Upload the whole folder that it is in."
    if dicom.found:
        return f"The upload holds only reports or screen captures, and no scan. {whole}"
    if has_content:
        return f"The upload holds no DICOM or NIfTI scan and no WFDB header (.hea), only text, pictures or other files. {whole}"
    return f"The upload is empty. {whole}"
