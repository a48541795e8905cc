"""Why no reader took a file. Its name never reaches the site, so only what is left of its marks can tell."""

import re
from pathlib import Path

from django.utils.translation import gettext_noop as _

from ml.readers.archives.sources import DAMAGED_ZIP
from ml.readers.archives.zips import read_file_at
from ml.readers.health_records.formats import is_zip
from ml.wording import Message, sentences

EDGE_BYTES = 1024
COPY_AGAIN = _("Download or save it again, and add the new copy.")
EMPTY = sentences(_("The file is empty."), COPY_AGAIN)
NOT_RECOGNISED = sentences(
    _("We can't tell what this is."),
    _(
        "We take a PDF, a photo, a scan, an ECG, or an export from a cuff app, Apple Health or a patient portal."
    ),
    _("If it should be one of those, it may be damaged."),
    COPY_AGAIN,
    _("If it is a zip, unpack it and add the files."),
)
# How each format starts and how it ends. A reader takes any file whose first bytes are whole.
REMAINS = (
    (rb"PK[\0-\x20]", rb"PK\x05\x06.{16}\0\0\Z", DAMAGED_ZIP),
    (
        rb"\xff\xd8|.{6}(JFIF|Exif)\0|.PNG",
        rb"\xff\xd9\Z|IEND\xaeB`\x82\Z",
        sentences(_("The photo is damaged or cut short."), _("Take or save it again.")),
    ),
    (rb"%PDF", rb"%%EOF\s*\Z", sentences(_("The PDF is damaged or cut short."), COPY_AGAIN)),
)


def why_unrecognised(file: Path) -> Message:
    if not (size := file.stat().st_size):
        return EMPTY
    head, tail = (read_file_at(file, EDGE_BYTES, at) for at in (0, max(size - EDGE_BYTES, 0)))
    if is_zip(file) or head.startswith(
        b"PK\x05\x06"
    ):  # it opened, and held nothing of ours or nothing at all
        return NOT_RECOGNISED
    for start, end, damaged in REMAINS:
        if re.match(start, head, re.DOTALL) or re.search(end, tail, re.DOTALL):
            return damaged
    return NOT_RECOGNISED
