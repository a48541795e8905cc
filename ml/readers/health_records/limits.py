"""How much one import may hold. Each limit lies above what a lifetime's record brings."""

from ml.refusal import Refusal
from ml.wording import gettext_noop as _
from ml.wording import message

MB = 10**6
MAX_APPLE_BYTES = 8000 * MB  # once unpacked
MAX_FHIR_BYTES = 100 * MB
MAX_CCDA_BYTES = 50 * MB  # one document
MAX_CCDA_ZIP_BYTES = 500 * MB  # all of a zip's documents
MAX_CUFF_BYTES = 20 * MB
MAX_ENTRIES = 200_000  # a blood pressure with its pulse is three
MAX_PACKING_RATIO = 500  # Apple's export shrinks about thirtyfold
MAX_NAMED_LEFT_OUT = 300
LONGEST_MEDICINE = 300  # characters, in a name or a dose


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise Refusal(
            message(_("We read up to %(megabytes)s MB of this kind of file."), megabytes=limit // MB),
            _("Export a shorter period."),
        )


def check_count(entries: int) -> None:
    if entries > MAX_ENTRIES:
        raise Refusal(
            message(_("The file holds over %(most)s values."), most=MAX_ENTRIES),
            _("Export a shorter period."),
        )
