from collections.abc import Collection, Sequence
from enum import Enum

from ml.wording import gettext_noop as _

COPY_MARK = "CardioWeb allow-list"  # followed, in a copy's De-identification Method, by its notes


class Note(Enum):
    """What intake had to work around. Names are written into de-identified copies, so keep them stable."""

    REPEATED = _("Some slices were scanned more than once. The latest complete scan of each was used.")
    OTHER_STACK = _(
        "The exam holds more than one set of slices across the heart. The latest full one was used."
    )
    GAP = _("A slice is missing, so the volumes are estimated across the gap.")
    INCOMPLETE = _("A slice was left out because too many of its images are missing.")
    STARTS_LATE = _("The first images of the series are missing. They lay beyond the part that is measured.")
    FILLED = _("A few images are missing. The nearest moment of the same slice stands in for each.")
    RETIMED = _(
        "The slices have different numbers of phases, and were matched by their time in the heartbeat."
    )
    UNTIMED = _("The images carry no heartbeat timing, so they were put in the order of their numbering.")
    FEW_PHASES = _(
        "The scan has few phases, and may miss the moments when the heart is fullest and emptiest."
    )
    ANGLE = _(
        "The slices lie at an unusual angle. Their labels say that they cut across the heart, so we took them as such."
    )
    LOSSY = _(
        "The images were saved in a way that loses some detail, which can shift the measurements slightly."
    )
    DAMAGED = _("Some files in the upload are damaged and were left out.")
    VIEWS_LEFT_OUT = _("Some other views were damaged or too many to keep. No measurement uses them.")
    CLIPS_LEFT_OUT = _(
        "Some clips are damaged, too long or in a format that we can't read, and were left out."
    )
    CHECKSUM = _(
        "The ECG's traces fail the check that was saved with them, so they may have been changed or damaged."
    )
    PAGES_LEFT_OUT = _(
        "Some traces in the PDF were left out, as they are unclear or not part of the resting ECG."
    )
    SCALE_FROM_PULSE = _(
        "The PDF prints no speed or scale that we can read, so we took them from the square mark beside its traces."
    )
    TWO_NAMES = _(
        "The name printed on the ECG differs from the one stored in its file. Check with the clinic that it is yours, and delete it if it is not."
    )
    UNNAMED_LEAD = _(
        "The file doesn't say which lead the strip is. The analysis is made for lead I, from hand to hand."
    )


def as_warnings(notes: Collection[Note]) -> tuple[str, ...]:
    return tuple(note.value for note in Note if note in notes)


def copy_marks(warnings: Collection[str]) -> list[str]:
    return [COPY_MARK, *(note.name for note in Note if note.value in warnings)]


def notes_in_copy(marks: Sequence[str]) -> set[Note]:
    """None for a file that is not one of our copies."""
    return {note for note in Note if note.name in marks} if marks[0] == COPY_MARK else set()
