"""From files as people bring them to typed volumes and waveforms: the public face of `ml.readers`."""

import hashlib
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from tempfile import TemporaryFile
from typing import TYPE_CHECKING

import numpy as np

from ml.readers import limits
from ml.readers.archives.sources import FileWalk
from ml.readers.exams import Ecg, Exam, Recording, SingleLeadEcg
from ml.readers.people import OnePerson, SeveralPeople
from ml.refusal import Refusal

if TYPE_CHECKING:
    from ml.readers.candidates import Found

Progress = Callable[[float], None]

COPY_NAMES = ("cine-*.dcm", "cine.nii", "ct-*.dcm", "ecg.dcm", "clip-*.dcm", "findings.dcm")
HEADERS_SHARE = 0.4  # of the progress reported


def read_upload(
    paths: Iterable[Path | str],
    *,
    progress: Progress | None = None,
    copies: Path | None = None,
    other_views: bool = True,
) -> list[Exam | Refusal]:
    """Read `paths` as one person's upload, and return an entry for each exam in it (at least one).

    A path is a folder, a zip (with zips inside, `limits.MAX_ZIP_DEPTH` deep in all), a DICOM file, a 4-D
    NIfTI cine, a file of a WFDB record, or an ECG as a PDF, a maker's file or a watch's CSV. Files are
    recognised by content. An entry is a `Cine`, a `Ct`, an `Echo`, an `Ecg` or a `SingleLeadEcg`, or the `Refusal`
    that says why that exam gives none.

    `progress` is called on the calling thread with the share done, rising to 1, at most about 100 times.

    With `copies`, an exam at index `i` of the result is also written, de-identified, to the flat folder
    `copies / str(i)`, replacing files of an earlier attempt. Reading that folder gives the same exam.

    Without `other_views`, a cine comes with its short-axis stack alone, which is quicker.

    Raises `Refusal` when the upload as a whole can't be used: it holds no exam, or several people, or is
    past a limit, or is a zip that can't be opened.
    """
    entries = UploadReader(copies, other_views=other_views).read(map(Path, paths), progress)
    return [entry.outcome for entry in entries]


@dataclass(frozen=True)
class Entry:
    outcome: Exam | Refusal
    copies: Path | None = None  # the folder of an exam's de-identified files
    pdf: Path | None = None  # that it was read from, as it came


class UploadReader:
    """Reads an upload in parts, which share its limits and must be of one person."""

    def __init__(self, copies: Path | None, *, pdfs: Path | None = None, other_views: bool = True) -> None:
        self.copies, self.pdfs = copies, pdfs  # folders to write into
        self.budget, self.person = limits.Budget(other_views=other_views), OnePerson()
        self.entry_count = self.exam_count = 0  # the second is without strips and refusals
        self.signals: set[bytes] = set()

    def read(self, paths: Iterable[Path], progress: Progress | None = None) -> list[Entry]:
        """As `read_upload`, but empty if each exam was in an earlier part."""
        from ml.readers.candidates import Found  # the web process never loads pydicom
        from ml.readers.finding import sort_files

        report = _Reporter(progress)
        entries: list[Entry] = []
        has_exam = False
        with TemporaryFile() as spool:
            walk = FileWalk(self.budget, spool)
            files = sort_files(walk, paths, partial(report, 0, HEADERS_SHARE), self.person)
            candidates = files.candidates()
            share = (1 - HEADERS_SHARE) / len(candidates)
            for index, candidate in enumerate(candidates):
                start = HEADERS_SHARE + index * share
                try:
                    found = candidate.read(self.budget, partial(report, start, 0.9 * share))
                except SeveralPeople:
                    raise
                except Refusal as refusal:
                    found = [
                        Found(Refusal(refusal.message))
                    ]  # without the traceback, which holds on to pixels
                if candidate.came_along:
                    found = [each for each in found if not isinstance(each.outcome, Refusal | SingleLeadEcg)]
                has_exam |= bool(found)
                entries += filter(None, map(self._entry, found))
                del found  # which holds a cine's stored pixels
                self.budget.parsing_ms.spend(0)
                report(start, share, 1)
        if not has_exam:
            raise files.why_no_exam()
        report(0, 1, 1)
        return entries

    def _entry(self, found: "Found") -> Entry | None:
        if found.identity:
            self.person.check(found.identity)
        if isinstance(found.outcome, Recording) and self._is_repeat(found.outcome):
            return None
        number = str(self.entry_count)
        self.entry_count += 1
        self.exam_count += not isinstance(found.outcome, Refusal | SingleLeadEcg)
        limits.check_exam_count(self.exam_count)
        limits.check_strip_count(self.entry_count - self.exam_count)
        copies = pdf = None
        if self.copies and found.write_copy:
            found.write_copy(copies := _emptied(self.copies / number))
        if self.pdfs and found.pdf:
            self.pdfs.mkdir(mode=0o700, exist_ok=True)
            pdf = self.pdfs / f"{hashlib.sha256(found.pdf).hexdigest()}.pdf"
            pdf.write_bytes(found.pdf)
        return Entry(found.outcome, copies, pdf)

    def _is_repeat(self, ecg: Recording) -> bool:
        """Discs and downloads often hold one ECG twice."""
        samples = ecg.leads if isinstance(ecg, Ecg) else ecg.millivolts
        signal = hashlib.sha256(samples.tobytes()).digest()
        is_repeat = signal in self.signals
        self.signals.add(signal)
        return is_repeat


def write_nifti_labels(source: Path, labels: np.ndarray, destination: Path) -> None:
    """Write `labels`, shaped like the pixels of the cine or echo clip read from the NIfTI file `source`, on its grid.

    The new file has the source's affine and header, and is gzipped if its name ends in `.gz`. Raises
    `Refusal` rather than overwrite the source.
    """
    from ml.readers.nifti import cine, files  # nibabel is slow to import

    if labels.ndim == 3:  # an echo clip's frames, rows and columns
        files.write_on_grid(source, labels.T, destination)
    else:
        cine.write_labels(source, labels, destination)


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
