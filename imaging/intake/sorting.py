"""Sorts an upload's files into exams, and documents and exports. A PDF or an export may hold ECGs."""

import logging
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from imaging.intake.other_files import MOST_FILES, OtherFiles
from imaging.intake.unrecognised import NOT_RECOGNISED, why_unrecognised
from ml.readers.archives.sources import HEAD_BYTES
from ml.readers.archives.zips import read_file_at
from ml.readers.ecg_files.formats import reader_for
from ml.readers.exams import NoScan
from ml.readers.health_records.formats import Format, identify_each, is_zip
from ml.readers.intake import Entry, UploadReader
from ml.readers.people import SeveralPeople
from ml.refusal import Refusal

logger = logging.getLogger(__name__)


def exams_among(
    files: list[Path], folder: Path, others: OtherFiles, progress: Callable[[float], None]
) -> list[Entry]:
    """The files that are something else go to `others`. Copies are written under `folder`."""
    reader = UploadReader(folder / "copies", pdfs=folder / "pdfs")
    formats = identify_each(files)
    entries = []
    if rest := [file for file in files if file not in formats]:
        try:
            entries = reader.read(rest, progress)
        except NoScan as error:
            reasons = {file: why_unrecognised(file) for file in rest[:MOST_FILES]}
            if not formats:
                first, *later = reasons.values()
                raise Refusal(first if all(each == first for each in later) else NOT_RECOGNISED) from error
            for file, why in reasons.items():
                others.refuse(file, why)
        except Refusal as refusal:
            entries = [Entry(refusal)]
    if entries and formats and _is_disc(rest):
        formats = {}
    for file, found in formats.items():
        ecgs = _ecgs_in(file, found, reader, others)
        entries += ecgs or ()
        if ecgs is None or found is not Format.PDF:
            others.formats[file] = found
    return entries


def _is_disc(files: list[Path]) -> bool:
    """Beside a loose scan, a PDF or picture is the disc's own. Beside a zip or an ECG, the person chose it."""
    if all(map(is_zip, files)):
        return False
    return not any(reader_for(read_file_at(file, HEAD_BYTES, 0)) for file in files)


def _ecgs_in(file: Path, found: Format, reader: UploadReader, others: OtherFiles) -> list[Entry] | None:
    """None if it holds none. An export is imported even if its strips can't be read."""
    if found is not Format.PDF and not (found is Format.APPLE_HEALTH and is_zip(file)):
        return None
    try:
        entries = reader.read([file])
    except NoScan:
        return None
    except Refusal as refusal:
        if isinstance(refusal, SeveralPeople) or found is Format.PDF:
            raise  # it is about the whole upload
        entries = [Entry(refusal)]
    except RuntimeError:
        logger.exception("A file of upload %s was not searched for ECGs.", others.upload.pk)
        return None
    return [replace(entry, pdf=file) for entry in entries] if found is Format.PDF else entries
