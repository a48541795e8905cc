"""How an MR image was acquired, in the standard's own terms (DICOM PS3.3, C.8.3.1). No other text is kept."""

from functools import lru_cache
from typing import NamedTuple

from ml.readers.dicom.attributes import Attributes

SEQUENCES = ("SE", "IR", "GR", "EP", "RM")
VARIANTS = ("SK", "MTC", "SS", "TRSS", "SP", "MP", "OSP", "NONE")
GATINGS = ("CG", "PPG")  # by the ECG, and by the pulse
# An enhanced image has other attributes, with other words for some of the same things.
FROM_ENHANCED = {"GRADIENT": "GR", "ECG": "CG", "VCG": "CG", "PP": "PPG"}


class Technique(NamedTuple):
    """Each is empty if the image does not say."""

    sequence: tuple[str, ...]
    variant: tuple[str, ...]
    gating: tuple[str, ...]


def technique(attributes: Attributes) -> Technique:
    return _technique(
        attributes.text("ScanningSequence", "EchoPulseSequence"),
        attributes.text("SequenceVariant"),
        attributes.text("ScanOptions", "CardiacSignalSource"),
    )


@lru_cache(maxsize=256)
def _technique(sequence: str, variant: str, options: str) -> Technique:
    return Technique(_terms(sequence, SEQUENCES), _terms(variant, VARIANTS), _terms(options, GATINGS))


def _terms(text: str, known: tuple[str, ...]) -> tuple[str, ...]:
    stated = {FROM_ENHANCED.get(term, term) for term in text.split("\\")}
    return tuple(term for term in known if term in stated)
