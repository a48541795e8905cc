"""What a worker does with a calcium CT: it finds the candidates and draws the slices, and scores nothing."""

import base64
import json

import cv2
import numpy as np

from imaging.ct.result import CtResult, Measurements
from imaging.reading.kind import Analysis
from imaging.reading.studies import Drawings
from ml.ct.agatston import as_runs
from ml.ct.lesions import BONE_MM3, METHOD, Prepared, prepare
from ml.ct.quality import require_coverage
from ml.readers.exams import Ct

BLACK_HU, WHITE_HU = -250, 550
JPEG_QUALITY = 85


def analyse(ct: Ct) -> Analysis[CtResult]:
    prepared = prepare(ct)
    require_coverage(prepared.heart)
    result = CtResult(
        candidate_lesions=len(prepared.peaks),
        measurements=Measurements(
            candidate_lesions=len(prepared.peaks),
            slices=len(ct.hounsfield),
            slice_spacing_mm=round(float(np.median(prepared.candidates.slice_steps_mm)), 2),
            slice_thickness_mm=ct.thickness_mm,
            kilovolts=ct.kilovolts,
        ),
        caveats=tuple(prepared.caveats),
        warnings=prepared.warnings,
    )
    return Analysis(
        result, lambda: Drawings(_viewer_json(ct, prepared), prepared.candidates.as_npz()), METHOD
    )


def _viewer_json(ct: Ct, prepared: Prepared) -> bytes:
    places, heart = prepared.candidates.places, prepared.heart.slices
    document = {
        "shape": ct.hounsfield.shape,
        "spacing": ct.pixel_spacing_mm,
        "steps": prepared.candidates.slice_steps_mm.round(3).tolist(),
        "heartSlice": (heart.start + heart.stop) // 2,
        "runs": _stepped_runs(places[~prepared.is_bone]),
        "boneRuns": _stepped_runs(places[prepared.is_bone]),
        "boneMm3": BONE_MM3,
        "peaks": prepared.peaks.tolist(),
        "slices": [_picture(image) for image in ct.hounsfield],
    }
    return json.dumps(document, separators=(",", ":")).encode()


def _stepped_runs(places: np.ndarray) -> list[int]:
    runs = as_runs(places)
    runs[:, 0] = np.diff(runs[:, 0], prepend=0)  # steps are shorter to write than places
    return runs.ravel().tolist()


def _picture(image: np.ndarray) -> str:
    grey = cv2.convertScaleAbs(image.clip(BLACK_HU, WHITE_HU) - BLACK_HU, alpha=255 / (WHITE_HU - BLACK_HU))
    _, jpeg = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
    return "data:image/jpeg;base64," + base64.b64encode(jpeg.tobytes()).decode()
