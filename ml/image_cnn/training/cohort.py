"""Labelled exams, split by person, as every source of data hands them to the trainer."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from sklearn.model_selection import StratifiedGroupKFold

from ml.image_cnn.pictures import LEVELS, heart_pictures, slices_at, whole_picture
from ml.mri.analysis import Models, analyse_with
from ml.mri.patterns import PATTERNS
from ml.readers.exams import Cine
from ml.refusal import Refusal

NORMAL = "normal"
PARTS = 5  # a fifth of the people is set aside at a time
TRAINING_LEVELS = tuple(np.linspace(0.12, 0.88, 20))


@dataclass(frozen=True)
class Case:
    person: str
    label: int
    pictures: np.ndarray  # (pictures, 3, SIDE, SIDE)
    whole_slices: np.ndarray  # the same shape, for the brightness control
    by_measurements: np.ndarray | None = None  # the scores of a measurement classifier that never saw it


@dataclass(frozen=True)
class Cohort:
    classes: tuple[str, ...]  # NORMAL comes first, if it is there
    fitting: list[Case]
    validation: list[Case]  # every choice is made on these
    held_out: list[Case]  # and these are only reported on
    left_out: int  # exams that the site would refuse, or measure only roughly
    model_name: str
    card: dict[str, Any]

    @property
    def first_is_normal(self) -> bool:
        return self.classes[0].casefold() == NORMAL


def set_aside(labels: list[int], people: list[str], seed: int) -> np.ndarray:
    """Marks a fifth of each label's cases, keeping each person's together."""
    _, chosen = next(
        StratifiedGroupKFold(PARTS, shuffle=True, random_state=seed).split(labels, labels, people)
    )
    return np.isin(np.arange(len(labels)), chosen)


def heart_case(
    person: str, label: int, cine: Cine, phases: list[int], full: np.ndarray, levels: tuple[float, ...]
) -> Case:
    pictures = heart_pictures(cine.pixels[:, phases], full, cine.pixel_spacing_mm, levels)
    whole = [whole_picture(image) for image in cine.pixels[slices_at(full), phases[0]]]
    return Case(person, label, pictures, np.array(whole))


def served_case(
    person: str, label: int, cine: Cine, models: Models, levels: tuple[float, ...] = LEVELS
) -> Case:
    """Cropped as the site crops an upload. Raises `Refusal` where the site would give no opinion."""
    found = analyse_with(models, cine)
    if found.findings is None:
        raise Refusal("The stack is too coarse for a pattern.")
    phases, full = [found.ed_phase, found.es_phase], found.masks[:, found.ed_phase]
    case = heart_case(person, label, cine, phases, full, levels)
    scores = np.array([found.findings[pattern] for pattern in PATTERNS])
    return replace(case, by_measurements=scores)
