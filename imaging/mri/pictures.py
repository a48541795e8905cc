"""All that the viewer shows, as one JSON document: each slice's sheet of frames, and their outlines."""

import base64
import json
import math

import cv2
import numpy as np

from ml.mri.analysis import MriAnalysis
from ml.mri.preprocess import LV, MYOCARDIUM, RV
from ml.readers.exams import Cine

TILE = 192  # a multiple of JPEG's blocks, so that one frame does not bleed into the next
JPEG_QUALITY = 85
FIELD_PER_HEART = 1.35
SMALLEST_FIELD_MM = 140
OUTLINED = ((LV,), (LV, MYOCARDIUM), (RV,))  # in the order of the viewer's pens
SMALLEST_OUTLINE = 6  # tile pixels of area


def viewer_json(cine: Cine, analysis: MriAnalysis) -> bytes:
    full = analysis.masks[:, analysis.ed_phase]
    to_image = _framing(full.max(axis=0), cine.pixel_spacing_mm)
    sample = [_tile(image.astype(np.float32), to_image) for image in cine.pixels[:, analysis.ed_phase]]
    black, white = np.percentile(sample, [0.5, 99.7])
    columns = math.ceil(math.sqrt(cine.pixels.shape[1]))
    slices = [
        {
            "sheet": _sheet(images, to_image, (black, white), columns),
            "outlines": [_outlines(frame, to_image) for frame in labels],
        }
        for images, labels in zip(cine.pixels, analysis.masks, strict=True)
    ]
    through_lv = np.flatnonzero((full == LV).any(axis=(1, 2)))
    document = {"tile": TILE, "columns": columns, "middle": int(np.median(through_lv)), "slices": slices}
    return json.dumps(document, separators=(",", ":")).encode()


def _framing(heart: np.ndarray, spacing_mm: tuple[float, float]) -> np.ndarray:
    """From a tile's (x, y, 1) to the image's (x, y): a square around the heart, true to scale."""
    points = np.argwhere(heart)[:, ::-1]
    first, last, spacing = points.min(axis=0), points.max(axis=0), np.array(spacing_mm[::-1])
    side_mm = max(FIELD_PER_HEART * ((last - first) * spacing).max(), SMALLEST_FIELD_MM)
    steps = side_mm / TILE / spacing
    return np.column_stack([np.diag(steps), (first + last) / 2 - steps * (TILE - 1) / 2])


def _tile(image: np.ndarray, to_image: np.ndarray, interpolation: int = cv2.INTER_CUBIC) -> np.ndarray:
    return cv2.warpAffine(image, to_image, (TILE, TILE), flags=interpolation | cv2.WARP_INVERSE_MAP)


def _sheet(images: np.ndarray, to_image: np.ndarray, window: tuple[float, float], columns: int) -> str:
    black, white = window
    sheet = np.zeros((math.ceil(len(images) / columns), TILE, columns, TILE), np.uint8)
    for phase, image in enumerate(images):
        grey = (image.astype(np.float32) - np.float32(black)) * np.float32(255 / (white - black))
        sheet[phase // columns, :, phase % columns] = _tile(grey.clip(0, 255).astype(np.uint8), to_image)
    _, jpeg = cv2.imencode(
        ".jpg", sheet.reshape(-1, columns * TILE), [cv2.IMWRITE_JPEG_QUALITY, JPEG_QUALITY]
    )
    return "data:image/jpeg;base64," + base64.b64encode(jpeg.tobytes()).decode()


def _outlines(labels: np.ndarray, to_image: np.ndarray) -> list[list[list[float]]]:
    """For each of `OUTLINED`, its closed curves as x, y, x, y… in a tile's pixels."""
    found = []
    for members in OUTLINED:
        inside = cv2.LUT(labels, np.isin(np.arange(256), members).astype(np.uint8) * 255)
        smooth = cv2.GaussianBlur(_tile(inside, to_image, cv2.INTER_LINEAR), (5, 5), 0)
        # A contour runs through the last pixels inside, so a threshold under half puts it on the edge.
        curves, _ = cv2.findContours((smooth > 96).astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_NONE)
        found.append(
            [curve[::3].ravel().tolist() for curve in curves if cv2.contourArea(curve) >= SMALLEST_OUTLINE]
        )
    return found
