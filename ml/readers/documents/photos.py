"""A photo saved again from its pixels alone, so that its place, its camera and anything hidden in it are gone."""

import io
import struct
import warnings
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from ml.readers.archives.zips import read_file_at
from ml.readers.dates import When, from_iso
from ml.refusal import Refusal
from ml.wording import gettext_noop as _
from ml.wording import message, sentences

MAX_BYTES = 50 * 10**6
MAX_PIXELS = 120_000_000  # above a phone's 108 million
LONGEST_SIDE = 4096
FORMATS = ("JPEG", "PNG", "WEBP")
TOO_LARGE = sentences(
    message(
        _("The photo is over %(megabytes)s MB or %(megapixels)s megapixels."),
        megabytes=MAX_BYTES // 10**6,
        megapixels=MAX_PIXELS // 10**6,
    ),
    _("Save it at a smaller size."),
)
DAMAGED = sentences(_("The photo is damaged or cut short."), _("Take or save it again."))
HEIC = sentences(
    _("We cannot read HEIC photos, which iPhones take."),
    _("Save it as a JPEG, or take a screenshot of it, and upload that."),
)


@dataclass(frozen=True)
class Photo:
    content: bytes
    media_type: str  # image/jpeg, or image/png for what was one
    width: int
    height: int
    taken: When | None  # by the camera's clock


def clean_photo(path: Path) -> Photo:
    """Upright, and no larger than a page needs. Raises Refusal."""
    if path.stat().st_size > MAX_BYTES:
        raise Refusal(TOO_LARGE)
    try:
        with warnings.catch_warnings(action="ignore"), Image.open(path, formats=FORMATS) as original:
            if original.width * original.height > MAX_PIXELS:
                raise Refusal(TOO_LARGE)
            original.draft(None, (LONGEST_SIDE // 2, LONGEST_SIDE // 2))
            taken, kind = _taken(original.getexif()), "PNG" if original.format == "PNG" else "JPEG"
            pixels = _upright_on_white(original)
    except Image.DecompressionBombError as error:
        raise Refusal(TOO_LARGE) from error
    except UnidentifiedImageError as error:
        raise Refusal(HEIC if read_file_at(path, 4, 4) == b"ftyp" else DAMAGED) from error
    except (OSError, SyntaxError, ValueError, struct.error) as error:
        raise Refusal(DAMAGED) from error
    saved = io.BytesIO()
    pixels.save(saved, kind, quality=90)
    return Photo(saved.getvalue(), Image.MIME[kind], *pixels.size, taken)


def _upright_on_white(original: Image.Image) -> Image.Image:
    """A new image, which has none of the old one's metadata."""
    ImageOps.exif_transpose(original, in_place=True)
    if original.mode == "I;16":  # converting it would clip all but the darkest greys to white
        original = original.point(lambda grey: grey / 256)
    coloured = original.convert("RGBA" if original.has_transparency_data else "RGB")
    coloured.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    page = Image.new("RGB", coloured.size, "white")
    page.paste(coloured, mask=coloured if coloured.mode == "RGBA" else None)
    return page


def _taken(exif: Image.Exif) -> When | None:
    details = exif.get_ifd(ExifTags.IFD.Exif)
    try:
        clock = datetime.strptime(str(details.get(ExifTags.Base.DateTimeOriginal)), "%Y:%m:%d %H:%M:%S")
    except ValueError:
        return None
    zone = details.get(ExifTags.Base.OffsetTimeOriginal, "")
    return from_iso(f"{clock.isoformat()}{zone}") or from_iso(clock.isoformat())
