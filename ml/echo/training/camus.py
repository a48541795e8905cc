"""The CAMUS data set: both apical views of each patient, at end-diastole and end-systole."""

from dataclasses import dataclass
from pathlib import Path

import cv2
import numpy as np

from ml.echo.labels import CLASSES
from ml.refusal import Refusal

PIXEL_MM = 0.616
PHASES = ("ED", "ES")
ONE_HOT = (255 * np.eye(CLASSES)).astype(np.uint8)


@dataclass(frozen=True)
class LabelledView:
    frames: np.ndarray  # (phases, rows, columns)
    masks: np.ndarray
    four_chamber: bool

    @property
    def heart(self) -> np.ndarray:
        """Where anything is labelled, at either phase."""
        return self.masks.max(axis=0) > 0


@dataclass(frozen=True)
class Patient:
    four_chamber: LabelledView
    two_chamber: LabelledView

    @property
    def views(self) -> tuple[LabelledView, LabelledView]:
        return self.four_chamber, self.two_chamber


def read_camus(folder: Path) -> list[Patient]:
    patients = [_patient(path.parent) for path in sorted(folder.glob("*/4CH_ED.jpg"))]
    if len(patients) < 2:
        raise Refusal(f"{folder} needs a folder for each patient. See docs/reference/training.md.")
    return patients


def _patient(folder: Path) -> Patient:
    size = _picture(folder / "4CH_ED.jpg").shape[::-1]
    return Patient(_view(folder, "4CH", size), _view(folder, "2CH", size))


def _view(folder: Path, name: str, size: tuple[int, ...]) -> LabelledView:
    """The two-chamber copies were squeezed, and are stretched back to the four-chamber view's size."""
    frames = [cv2.resize(_picture(folder / f"{name}_{phase}.jpg"), size) for phase in PHASES]
    shares = [
        cv2.resize(ONE_HOT.take(_picture(folder / f"{name}_{phase}_gt.png"), axis=0), size)
        for phase in PHASES
    ]
    return LabelledView(np.stack(frames), np.argmax(shares, axis=-1).astype(np.uint8), name == "4CH")


def _picture(path: Path) -> np.ndarray:
    pixels = cv2.imread(str(path), cv2.IMREAD_GRAYSCALE)
    if pixels is None:
        raise Refusal(f"{path} is missing or damaged.")
    return pixels
