"""Files that may hold an exam, and how each kind of them is read and copied."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from ml.readers import limits, machine
from ml.readers.archives.sources import Source
from ml.readers.dicom import copies, details
from ml.readers.dicom.cine.reading import read_cine
from ml.readers.dicom.ct.series import read_ct
from ml.readers.dicom.studies import DicomStudy
from ml.readers.dicom.waveforms import read_again, read_waveform
from ml.readers.ecg_files.formats import Reader
from ml.readers.exams import Exam, Recording, Subject
from ml.readers.isolation import run_isolated
from ml.readers.notes import Note, as_warnings
from ml.readers.people import Identity, SeveralPeople, have_unlike_names
from ml.readers.wfdb import records as wfdb
from ml.refusal import Refusal
from ml.wording import gettext_noop, sentences

PICTURE = sentences(
    gettext_noop("A photo or a scanned page of an ECG can't be measured."),
    gettext_noop("Ask the clinic for the PDF that the recorder made, or for the recording itself."),
)
NO_TRACES = sentences(gettext_noop("This is a picture or PDF of an ECG, with no traces."), PICTURE)
PDF_TOO_HARD = sentences(
    gettext_noop("The PDF is too complex to search for an ECG."),
    gettext_noop("Ask the clinic for the recording itself."),
)

Progress = Callable[[float], None]


@dataclass(frozen=True)
class Found:
    outcome: Exam | Refusal
    write_copy: Callable[[Path], None] | None = None  # of an exam, into a folder
    identity: Identity | None = None  # DICOM images were checked by their headers
    pdf: bytes = b""  # that it was read from


@dataclass(frozen=True)
class Candidate:
    read: Callable[[limits.Budget, Progress], list[Found]]  # only a PDF gives none, or several
    came_along: bool = False  # as a scanner's trace of the pulse does, whose refusal is no news


def cine_in(study: DicomStudy, budget: limits.Budget, progress: Progress) -> list[Found]:
    read = read_cine(study, budget, progress)
    return [Found(read.cine, partial(copies.write_cine_copies, read=read))]


def ct_in(study: DicomStudy, budget: limits.Budget, progress: Progress) -> list[Found]:
    ct = details.with_details(read_ct(study.ct_images, study.notes, budget, progress), study.details)
    return [Found(ct, partial(copies.write_ct_copies, ct=ct))]


def echo_in(study: DicomStudy, budget: limits.Budget, progress: Progress) -> list[Found]:
    from ml.readers.echo.copies import write_echo_copies  # OpenCV and DICOM's codes are slow to import
    from ml.readers.echo.study import read_echo

    echo = read_echo(study, budget, progress)
    return [Found(echo, partial(write_echo_copies, echo=echo))]


def nifti_in(source: Source, budget: limits.Budget, _: Progress) -> list[Found]:
    from ml.readers.nifti import cine as nifti  # nibabel is slow to import

    cine = nifti.read_nifti(source, budget)
    return [Found(cine, partial(nifti.write_copy, cine=cine))]


def waveform_in(source: Source, study: DicomStudy, budget: limits.Budget, _: Progress) -> list[Found]:
    ecg, identity = read_waveform(study.headers.get(source) or read_again(source, budget), budget)
    warnings = tuple(dict.fromkeys((*as_warnings(study.notes), *ecg.warnings)))
    return [_found(replace(ecg, warnings=warnings), identity)]


def wfdb_in(files: wfdb.WfdbFiles, budget: limits.Budget, _: Progress) -> list[Found]:
    return [_found(wfdb.read_wfdb(files, budget))]


def ecg_file_in(source: Source, read: Reader, budget: limits.Budget, _: Progress) -> list[Found]:
    with _timed(budget):
        content = _content(source, limits.MAX_ECG_FILE_BYTES)
        if len(content) > limits.MAX_ECG_FILE_BYTES:
            raise Refusal(limits.long_recording(limits.MAX_ECG_FILE_BYTES))
        return [_found(*read(content))]


def pdf_in(source: Source, budget: limits.Budget, _: Progress) -> list[Found]:
    with _timed(budget):
        return _printed(_content(source, limits.MAX_PDF_BYTES))


def wrapped_pdf_in(source: Source, budget: limits.Budget, _: Progress) -> list[Found]:
    """The DICOM header says whose it is and when it was taken, and the page adds what the header lacks."""
    with _timed(budget):
        attributes = read_again(source, budget).attributes
        pdf = attributes.binary("EncapsulatedDocument")
        found = _printed(pdf) if pdf else []
    if not found and attributes.text("Modality") == "ECG":
        return [Found(Refusal(NO_TRACES), pdf=pdf)]
    identity = details.identity(attributes)
    for place, each in enumerate(found):
        if isinstance(printed := each.outcome, Recording):
            stated = details.with_details(printed, attributes)
            known = {name: value for name, value in vars(stated.subject).items() if value is not None}
            dated = stated if stated.exam_date and len(found) == 1 else printed
            ecg = replace(dated, subject=Subject(**vars(printed.subject) | known))
            if each.identity and have_unlike_names(identity, each.identity):
                # Not refused, since an anonymiser changes the header and leaves the page.
                ecg = replace(ecg, warnings=(Note.TWO_NAMES.value, *ecg.warnings))
            is_named_by_header = len(found) == 1 and (identity.name or identity.patient_id)
            found[place] = _found(ecg, identity if is_named_by_header else each.identity, pdf)
    return found


def _printed(pdf: bytes) -> list[Found]:
    from ml.readers.ecg_pdf.reading import read_ecg_pdf  # PDFium is slow to import

    try:
        printed = run_isolated(read_ecg_pdf, pdf, too_hard=PDF_TOO_HARD)
    except SeveralPeople:
        raise
    except Refusal as refusal:
        return [Found(refusal, pdf=pdf)]
    return [_found(each.exam, each.identity, pdf) for each in printed]


def _found(ecg: Recording, identity: Identity | None = None, pdf: bytes = b"") -> Found:
    """Every ECG passes here, so that no reader can leave the patient's name in the recorder's statements."""
    names = (identity.name, identity.patient_id) if identity else ()
    ecg = replace(ecg, machine=machine.cleaned(ecg.machine, names))
    return Found(ecg, partial(copies.write_ecg_copy, ecg=ecg), identity, pdf)


def _content(source: Source, most_bytes: int) -> bytes:
    """A byte longer than that, if the file is."""
    with source.open() as stream:
        return stream.read(most_bytes + 1)


@contextmanager
def _timed(budget: limits.Budget) -> Iterator[None]:
    """What these files cost to parse can't be told from their size. The total is checked after each."""
    started = time.monotonic()
    try:
        yield
    finally:
        budget.parsing_ms.left -= round(1000 * (time.monotonic() - started))
