"""Which clips can be measured, and their frames as a model takes them."""

from collections.abc import Sequence

import numpy as np

from ml.readers.exams import EchoClip, EchoFrames, EchoMode
from ml.refusal import Refusal
from ml.wording import Message, sentences
from ml.wording import gettext_noop as _

CHOOSE = _("Choose a plain 2D clip of an apical view.")
UNMEASURABLE = {
    EchoMode.COLOUR_DOPPLER: _("This is colour Doppler, whose colour hides the ventricle's border."),
    EchoMode.SPECTRAL_DOPPLER: _("This is spectral Doppler, a graph of the blood's speed."),
    EchoMode.M_MODE: _("This is M-mode, which follows one line through the heart."),
    EchoMode.OTHER: _("This is not a single 2D view of the heart."),
}
STILL = _("This is a still picture, and an ejection fraction needs a heartbeat.")
MIN_PIXEL_MM, MAX_PIXEL_MM = 0.02, 3


def believable_spacing(row_mm: float, column_mm: float) -> tuple[float, float] | None:
    is_believable = all(MIN_PIXEL_MM <= mm <= MAX_PIXEL_MM for mm in (row_mm, column_mm))
    return (round(row_mm, 6), round(column_mm, 6)) if is_believable else None


def why_not_measurable(mode: EchoMode, frame_count: int) -> Message | None:
    reason = UNMEASURABLE.get(mode, STILL if frame_count < 2 else None)
    return sentences(reason, CHOOSE) if reason else None


def frames_to_measure(clip: EchoClip) -> EchoFrames:
    if reason := why_not_measurable(clip.mode, clip.shape[0]):
        raise Refusal(reason)
    return EchoFrames(grey_frames(clip.jpeg_frames()), clip.pixel_spacing_mm, clip.frame_times_ms)


def grey_frames(jpegs: Sequence[bytes]) -> np.ndarray:
    """(frames, rows, columns), from JPEGs that we wrote."""
    from imagecodecs import jpeg8_decode  # the web process decodes nothing

    frames = np.empty((len(jpegs), *jpeg8_decode(jpegs[0]).shape[:2]), np.uint8)
    for frame, jpeg in zip(frames, jpegs, strict=True):
        frame[:] = jpeg8_decode(jpeg, outcolorspace="GRAYSCALE")
    return frames
