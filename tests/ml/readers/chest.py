"""Generates chest CTs with calcium of known size and density."""

import numpy as np
from pydicom import uid

from tests.ml.readers.synthetic import AXIAL, stack

FIELD_MM = 256


def chest(*, slices=32, side=128, blood=45, lungs=True, noise=8):
    """Hounsfield units: a body with lungs, a heart, a spine and a breastbone."""
    y, x = (np.indices((side, side)) + 0.5) * FIELD_MM / side - FIELD_MM / 2
    parts = [
        (np.hypot(x, y - 66) < 16, 220),
        (np.hypot(x, y - 66) < 19, 600),
        ((abs(x) < 14) & (abs(y + 86) < 5), 300),
        (np.hypot(x - 8, y + 18) < 38, blood),
        (np.hypot(x - 8, y + 18) < 50, 40),
        (lungs & (np.hypot((abs(x) - 70) / 40, y / 65) < 1), -820),
        (np.hypot(x / 124, y / 104) < 1, -20),
    ]
    image = np.select(*zip(*parts, strict=True), -1000)
    grain = np.random.default_rng(0).uniform(-noise, noise, (slices, side, side))
    return (image + grain).astype(np.int16)


def series(hounsfield, *, pitch_mm=3.0, slope=1, intercept=-1024, signed=False, orientation=AXIAL, **tags):
    """DICOM images of a volume that runs from head to foot."""
    stored = ((hounsfield[::-1, None] - intercept) / slope).round().astype(np.int16 if signed else np.uint16)
    mm = FIELD_MM / hounsfield.shape[1]
    usual = {
        "spacing_mm": (mm, mm),
        "SOPClassUID": uid.CTImageStorage,
        "StudyInstanceUID": "2.25.40",
        "Modality": "CT",
        "ImageType": ["ORIGINAL", "PRIMARY", "AXIAL"],
        "SliceThickness": 3,
        "KVP": 120,
        "RescaleSlope": slope,
        "RescaleIntercept": intercept,
    }
    return stack(stored, pitch_mm=pitch_mm, orientation=orientation, **usual | tags)


def calcified(**options):
    """2 mm pixels. Scores: 96 in the LAD, 16 in the RCA, and 48 in a strip that is joined to the spine."""
    volume = chest(**options)
    volume[16:18, 40:42, 80:82] = 350
    volume[16, 60:62, 48:50] = 150
    volume[16, 82:88, 63] = 250
    return volume
