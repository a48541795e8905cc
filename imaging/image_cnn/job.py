"""The opinion as a worker stores it, inside the MRI's result."""

import base64
from contextlib import suppress
from typing import Any

import cv2
import numpy as np

from ml.image_cnn import opinion
from ml.model_folder import ModelUnavailable
from ml.mri.analysis import MriAnalysis
from ml.readers.exams import Cine

LEVELS = {"some": 0.4, "most": 0.75}  # of the strongest activation
JPEG_QUALITY = 85


def warm_up() -> None:
    with suppress(ModelUnavailable):
        opinion.warm_up()


def stored_opinion(cine: Cine, analysis: MriAnalysis) -> dict[str, Any] | None:
    """The measurements never depend on it. Its accuracy is stored too, so it reads the same when models change."""
    try:
        found = opinion.opinion_on(cine, analysis)
    except ModelUnavailable as cause:
        return {"unavailable": str(cause)}
    if found is None:
        return None
    card = found.model.card
    return {
        "scores": found.scores,
        "slices": [_slice(seen) for seen in found.slices],
        "backbone": card["backbone"],
        "model": found.model.version,
        "checksum": found.model.checksum,
        "accuracy": card["validation"]["accuracy"],
        "tested": card["validation"]["people"]["held_out"],
    }


def _slice(seen: opinion.Seen) -> dict[str, Any]:
    grey = (255 * (seen.image - seen.image.min()) / np.ptp(seen.image)).astype(np.uint8)
    _, jpeg = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
    return {
        "number": seen.index + 1,
        "side": len(grey),
        "jpeg": base64.b64encode(jpeg.tobytes()).decode(),
        "strongest_on": seen.strongest_on,
        **{name: _outline(seen.activation >= level) for name, level in LEVELS.items()},
    }


def _outline(inside: np.ndarray) -> str:
    """As an SVG path, in the picture's pixels."""
    curves, _ = cv2.findContours(inside.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    corners = (cv2.approxPolyDP(curve, 0.8, closed=True).ravel() for curve in curves)
    return "".join(f"M{' '.join(map(str, each))}Z" for each in corners)
