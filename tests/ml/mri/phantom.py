"""A drawn, beating heart in a drawn chest, lifelike enough for the real networks to trace."""

from dataclasses import dataclass

import cv2
import numpy as np

from ml.mri.preprocess import LV, MYOCARDIUM, RV
from ml.readers.exams import Cine

BLOOD, MUSCLE, FAT, LUNG, LIVER, TISSUE = 620, 130, 520, 25, 190, 170


@dataclass(frozen=True)
class Phantom:
    cine: Cine
    masks: np.ndarray  # the truth, shaped like the pixels
    ed_phase: int
    es_phase: int

    def volume_ml(self, label: int, phase: int) -> float:
        pitch = self.cine.slice_positions_mm[1] - self.cine.slice_positions_mm[0]
        return (self.masks[:, phase] == label).sum() * np.prod(self.cine.pixel_spacing_mm) * pitch / 1000

    def ef_percent(self, label: int = LV) -> float:
        return 100 * (1 - self.volume_ml(label, self.es_phase) / self.volume_ml(label, self.ed_phase))


def beating_heart(
    *,
    slices: int = 10,
    phases: int = 10,
    shape: tuple[int, int] = (160, 176),
    pixel_mm: float = 1.6,
    pitch_mm: float = 10.0,
    radius_mm: float = 27.0,
    wall_mm: float = 8.0,
    ef_percent: float = 60.0,
    seed: int = 0,
) -> Phantom:
    """Base first, end-diastole first, uint16 pixels. The left ventricle fills the first 85 mm."""
    random = np.random.default_rng(seed)
    y, x = (np.indices(shape, dtype=np.float32) - np.array(shape, np.float32)[:, None, None] / 2) * pixel_mm
    x -= 10
    es_phase = max(1, round(0.4 * phases))
    squeezes = (1 - np.cos(np.interp(range(phases), [0, es_phase, phases], [0, np.pi, 2 * np.pi]))) / 2
    pixels = np.zeros((slices, phases, *shape), np.uint16)
    masks = np.zeros(pixels.shape, np.uint8)
    chest = _chest(y, x)
    for z in range(slices):
        texture = 1 + 0.5 * cv2.GaussianBlur(random.standard_normal(shape, np.float32), (0, 0), 3 / pixel_mm)
        for phase, squeeze in enumerate(squeezes):
            remaining = 1 - squeeze * ef_percent / 100
            image, masks[z, phase] = _slice(chest, y, x, z * pitch_mm, radius_mm, wall_mm, remaining)
            image = cv2.GaussianBlur(image * texture, (0, 0), 1.1 / pixel_mm)
            pixels[z, phase] = np.abs(image + 10 * random.standard_normal(shape, np.float32))
    positions = tuple(pitch_mm * z for z in range(slices))
    times = tuple(900 * phase / phases for phase in range(phases))
    return Phantom(Cine(pixels, (pixel_mm, pixel_mm), positions, times), masks, 0, es_phase)


def _chest(y: np.ndarray, x: np.ndarray) -> np.ndarray:
    body = np.hypot((x + 10) / 128, y / 118)
    chest = np.select([body > 1, body > 0.93, body > 0.82], [0, FAT, MUSCLE], LUNG).astype(np.float32)
    chest[(np.hypot((x + 25) / 95, (y - 82) / 44) < 1) & (body < 0.82)] = LIVER
    return chest


def _slice(
    chest: np.ndarray,
    y: np.ndarray,
    x: np.ndarray,
    depth_mm: float,
    radius_mm: float,
    wall_mm: float,
    remaining: float,
) -> tuple[np.ndarray, np.ndarray]:
    """`remaining` is the share of the blood that is still in the ventricles."""

    def taper(length_mm: float) -> float:
        return np.sqrt(max(0, 1 - (depth_mm / length_mm) ** 3))

    full_inner, full_outer = radius_mm * taper(85), (radius_mm + wall_mm) * taper(91)
    inner = full_inner * np.sqrt(remaining)
    outer = np.sqrt(inner**2 + (full_outer**2 - full_inner**2) * (1.25 - 0.25 * remaining))
    radius = np.hypot(y, x)
    image, labels = chest.copy(), np.zeros(chest.shape, np.uint8)
    if not outer:
        return image, labels
    size = taper(78) * (0.55 + 0.45 * remaining)
    right = np.hypot((x + 0.75 * outer) / (40 * size + 1e-3), (y - 4) / (41 * size + 1e-3))
    image[(radius < outer + 4) | (right < 1.22)] = TISSUE
    image[((radius < outer + 3) | (right < 1.2)) & (y < 0)] = FAT
    image[right < 1.09] = MUSCLE
    for region, brightness, label in (
        (right < 1, 0.92 * BLOOD, RV),
        (radius < outer, MUSCLE, MYOCARDIUM),
        (radius < inner, BLOOD, LV),
    ):
        image[region], labels[region] = brightness, label
    if 25 < depth_mm < 60:
        image[np.hypot(x - 0.5 * inner, np.abs(y) - 0.5 * inner) < 3.5] = 1.5 * MUSCLE  # papillary muscles
    return image, labels
