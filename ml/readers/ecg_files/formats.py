"""Tells a recorder's or a watch's file by its first bytes, and names its reader."""

import re
from collections.abc import Callable

from ml.readers.ecg_files import apple_watch
from ml.readers.exams import Recording
from ml.readers.health_records.xml_events import root_name
from ml.readers.isolation import run_isolated
from ml.readers.people import Identity
from ml.wording import gettext_noop as _
from ml.wording import sentences

Reader = Callable[[bytes], tuple[Recording, Identity]]

MAKERS_XML_ROOTS = {"RestingECG", "restingecgdata", "AnnotatedECG"}  # GE MUSE, Philips, HL7 aECG
# After the checksums and sizes comes section 0, whose first pointer is to itself, at byte 7.
SCP = re.compile(rb".{8}\0\0.{12}\0\0.{4}\x07\0\0\0", re.DOTALL)
TOO_HARD = sentences(
    _("The ECG unpacks to far more data than a recording has."), _("Ask the clinic for a fresh copy.")
)


def reader_for(head: bytes) -> Reader | None:
    root = root_name(head)
    if root in MAKERS_XML_ROOTS or SCP.match(head):
        return _read_makers_file
    return apple_watch.read_strip if not root and apple_watch.is_strip(head) else None


def _read_makers_file(content: bytes) -> tuple[Recording, Identity]:
    """The library sets no limit on what a file unpacks to."""
    from ml.readers.ecg_files.makers import read_makers_file  # its library is slow to import

    return run_isolated(read_makers_file, content, too_hard=TOO_HARD)
