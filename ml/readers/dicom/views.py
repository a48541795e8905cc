"""Tells a short-axis cine from the other things in a cardiac MRI."""

import math
import re
from enum import Enum, auto
from functools import lru_cache

import numpy as np

from ml.readers.dicom.tags import Tags, number

# The left ventricle points left, forwards and down. Axial, coronal and sagittal planes lie 49° or more
# from this direction, and long-axis views about 90°.
TYPICAL_LONG_AXIS = np.array([0.65, -0.60, -0.45]) / math.hypot(0.65, 0.60, 0.45)
MAX_TILT_DEGREES = 45

SECONDARY_CAPTURE = "1.2.840.10008.5.1.4.1.1.7"
OTHER_IMAGE_TYPES = re.compile(
    r"\\(P|R|I|MAG|REAL|IMAGINARY|PHASE[^\\]*|VELOCITY[^\\]*|FLOW[^\\]*|[^\\]*(MAP|_PCA)"
    r"|PERFUSION|TAGGING|DIFFUSION|LOCALIZER|PROJECTION IMAGE|MIP|SCREEN SAVE)(\\|$)"
    r"|^DERIVED.*\\(T1|T2|T2_STAR)$"  # maps; on an original image these words only name its weighting
)
OTHER_CONTRASTS = {"FLOW_ENCODED", "TAGGING", "PERFUSION", "DIFFUSION"}
OTHER_SEQUENCES = {"IR", "SE", "EP"}  # inversion recovery, spin echo, echo planar
VELOCITY_ENCODED = re.compile(r"_v\d")  # Siemens: fl2d1_v150in

NEVER_CINE_WORDS = {"tag", "tags", "tagged", "tagging", "grid", "spamm", "cspamm", "dense", "senc"}
NEVER_CINE_WORDS |= {"flow", "qflow", "venc", "pc"}
# These also appear in a cine's name, as in "cine before perfusion".
OTHER_WORDS = {"perf", "perfusion", "dyn", "dynamic", "map", "mapping", "molli", "shmolli", "sasha"}
OTHER_WORDS |= {"lge", "psir", "mde", "scout", "survey", "loc", "localizer", "localiser"}
CINE_WORDS = {"cine", "fiesta", "retro"}
SHORT_AXIS_WORDS = {"sa", "sax", "short", "shortaxis"}
SECOND_CHOICE_WORDS = {"atria", "atrial", "atrium", "valve", "aortic", "aorta", "av", "aov", "lvot", "rvot"}
SECOND_CHOICE_WORDS |= {"ch", "lax", "hla", "vla", "stress", "dobutamine", "dob", "rt", "realtime"}


class Purpose(Enum):
    POSSIBLE_CINE = auto()
    SCREEN_CAPTURE = auto()
    OTHER = auto()


@lru_cache(maxsize=256)
def words(description: str) -> frozenset[str]:
    return frozenset(re.findall("[a-z]+", description.lower()))


def purpose(tags: Tags) -> Purpose:
    """What a frame is for, by its own attributes. Its timing and plane are judged with its neighbours."""
    get = tags.get
    named = words(get("description", ""))
    if (
        OTHER_IMAGE_TYPES.search(get("image_type", ""))
        or get("component", "MAGNITUDE") not in ("MAGNITUDE", "MIXED")
        or get("contrast") in OTHER_CONTRASTS
        or "YES" in (get("phase_contrast"), get("inversion_recovery"), get("saturation_recovery"))
        or get("tagging", "NONE") != "NONE"
        or get("tag_spacing")
        or (number(get("inversion_time")) or 0) > 0
        or not OTHER_SEQUENCES.isdisjoint(get("scanning_sequence", "").split("\\"))
        or VELOCITY_ENCODED.search(get("sequence_name", ""))
        or named & NEVER_CINE_WORDS
        or (named & OTHER_WORDS and not named & CINE_WORDS)
    ):
        return Purpose.OTHER
    return Purpose.SCREEN_CAPTURE if is_capture(tags) else Purpose.POSSIBLE_CINE


def is_capture(tags: Tags) -> bool:
    """Whether an image is a picture of a screen, or may have text burned into it."""
    get = tags.get
    captured = get("sop_class", "").startswith(SECONDARY_CAPTURE)
    grey = get("samples", 1) == 1 and get("photometric", "MONOCHROME2").startswith("MONOCHROME")
    return not grey or get("burned_in", "YES" if captured else "NO") == "YES"


def faces_short_axis(normal: np.ndarray) -> bool:
    return abs(float(normal @ TYPICAL_LONG_AXIS)) >= math.cos(math.radians(MAX_TILT_DEGREES))
