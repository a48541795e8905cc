"""The image-level CNN's second opinion, as a worker makes it."""

import base64
from contextlib import suppress

import cv2
import numpy as np

from imaging.mri.result import ActivationMap, ImageOpinion, NoImageModel
from ml.image_cnn import opinion
from ml.model_folder import ModelUnavailable
from ml.mri.analysis import MriAnalysis
from ml.readers.exams import Cine

SOME, MOST = 0.4, 0.75  # of the strongest activation
JPEG_QUALITY = 85


def warm_up() -> None:
    with suppress(ModelUnavailable):
        opinion.warm_up()


def ask(cine: Cine, analysis: MriAnalysis) -> ImageOpinion | NoImageModel | None:
    """The measurements never depend on it, so a model that is off does not fail the job."""
    try:
        found = opinion.opinion_on(cine, analysis)
    except ModelUnavailable as cause:
        return NoImageModel(unavailable=str(cause))
    if found is None:
        return None
    card = found.model.card
    return ImageOpinion(
        scores=found.scores,
        slices=tuple(map(_activation_map, found.slices)),
        backbone=card["backbone"],
        model=found.model.version,
        checksum=found.model.checksum,
        accuracy=card["validation"]["accuracy"],
        tested=card["validation"]["people"]["held_out"],
    )


def _activation_map(seen: opinion.Seen) -> ActivationMap:
    grey = (255 * (seen.image - seen.image.min()) / np.ptp(seen.image)).astype(np.uint8)
    _, jpeg = cv2.imencode(".jpg", grey, [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY])
    return ActivationMap(
        number=seen.index + 1,
        side=len(grey),
        jpeg=base64.b64encode(jpeg.tobytes()).decode(),
        strongest_on=seen.strongest_on,
        some=_outline(seen.activation >= SOME),
        most=_outline(seen.activation >= MOST),
    )


def _outline(inside: np.ndarray) -> str:
    """As an SVG path, in the picture's pixels."""
    curves, _ = cv2.findContours(inside.astype(np.uint8), cv2.RETR_LIST, cv2.CHAIN_APPROX_NONE)
    corners = (cv2.approxPolyDP(curve, 0.8, closed=True).ravel() for curve in curves)
    return "".join(f"M{' '.join(map(str, each))}Z" for each in corners)
