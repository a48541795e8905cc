"""Works out what a dropped file is from its content, whatever it is called."""

import json
import re
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import StrEnum
from functools import partial
from pathlib import Path

from ml.readers import limits
from ml.readers.archives.sources import DAMAGED_ZIP
from ml.readers.archives.zips import Window, open_member, read_file_at
from ml.readers.health_records import apple, ccda, cuff, xml_events
from ml.readers.health_records.limits import MAX_CUFF_BYTES
from ml.refusal import Refusal

HEAD_BYTES = 2**16
MAX_XML_MEMBERS = 5000
DICOM_MARK = slice(128, 132), b"DICM"
PHOTO = re.compile(rb"\xff\xd8\xff|\x89PNG\r\n\x1a\n|RIFF....WEBP|....ftyp(hei[cx]|mif1)", re.DOTALL)
PDF = re.compile(rb"[^\0]{0,1024}?%PDF-\d")


class Format(StrEnum):
    PDF = "pdf"
    PHOTO = "photo"
    CUFF = "cuff"
    APPLE_HEALTH = "apple_health"
    FHIR = "fhir"
    CCDA = "ccda"

    @property
    def is_document(self) -> bool:
        """One to keep. The others hold a history to import."""
        return self in (Format.PDF, Format.PHOTO)


BY_XML_ROOT = {apple.ROOT: Format.APPLE_HEALTH, ccda.ROOT: Format.CCDA}


def identify(path: Path) -> Format | None:
    """None for anything else, which may be a scan. It refuses nothing: that is for the format's reader."""
    head = read_file_at(path, HEAD_BYTES, 0)
    if _is_dicom(head):
        return None
    if PHOTO.match(head):
        return Format.PHOTO
    with suppress(Refusal):
        if found := _of_zip(path) if is_zip(path) else _of_text(head):
            return found
        if path.stat().st_size <= MAX_CUFF_BYTES and cuff.find(path):
            return Format.CUFF
    return None


def identify_each(paths: list[Path]) -> dict[Path, Format]:
    """Those that are known. None is, on a hospital's disc: its PDFs and pictures only came along with the scan."""
    if any(_is_dicom(read_file_at(path, DICOM_MARK[0].stop, 0)) for path in paths):
        return {}
    return {path: found for path in paths if (found := identify(path))}


def is_zip(path: Path) -> bool:
    return read_file_at(path, 4, 0) == b"PK\x03\x04"


@contextmanager
def open_zip(path: Path) -> Iterator[zipfile.ZipFile]:
    window = Window(partial(read_file_at, path), 0, path.stat().st_size)
    try:
        with zipfile.ZipFile(window) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, UnicodeError) as error:
        raise Refusal(DAMAGED_ZIP) from error


def records_in(archive: zipfile.ZipFile) -> dict[Format, list[zipfile.ZipInfo]]:
    """Apple names its export in the phone's language, so only the ending of a name is relied on."""
    found: dict[Format, list[zipfile.ZipInfo]] = {}
    members = [each for each in _readable(archive) if each.filename.lower().endswith(".xml")]
    for member in members if len(members) <= MAX_XML_MEMBERS else ():
        if kind := BY_XML_ROOT.get(xml_events.root_name(_head(archive, member, HEAD_BYTES))):
            found.setdefault(kind, []).append(member)
    return found


def _of_zip(path: Path) -> Format | None:
    with open_zip(path) as archive:
        records = records_in(archive)
        if Format.APPLE_HEALTH in records:  # which holds a copy of some readings as CDA
            return Format.APPLE_HEALTH
        # A hospital's disc may carry its report as CDA beside the images.
        heads = (
            _head(archive, member, DICOM_MARK[0].stop) for member in _readable(archive)[: limits.MAX_FILES]
        )
        return Format.CCDA if records and not any(map(_is_dicom, heads)) else None


def _of_text(head: bytes) -> Format | None:
    if root := xml_events.root_name(head):
        return BY_XML_ROOT.get(root)
    text = head.decode(json.detect_encoding(head), errors="replace")
    if text.lstrip().startswith("{") and '"resourceType"' in text:
        return Format.FHIR
    return Format.PDF if PDF.match(head) else None


def _is_dicom(head: bytes) -> bool:
    place, mark = DICOM_MARK
    return head[place] == mark


def _readable(archive: zipfile.ZipFile) -> list[zipfile.ZipInfo]:
    """Those that need no password, and are packed in a way that unpacks a little at a time."""
    usual = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
    return [each for each in archive.infolist() if not each.flag_bits & 1 and each.compress_type in usual]


def _head(archive: zipfile.ZipFile, member: zipfile.ZipInfo, size: int) -> bytes:
    with open_member(archive, member) as stream:
        return stream.read(size)
