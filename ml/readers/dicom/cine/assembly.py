"""Lays a stack's frames out as one array, on one grid and one intensity scale."""

from collections import Counter

import numpy as np

from ml.readers.dicom.cine.stack import Stack
from ml.readers.dicom.frames import Frame, Plane


def reference_plane(stack: Stack) -> Plane:
    """The plane whose grid most slices share; among equals, the one nearest the middle of the stack."""
    planes = [beat.plane for beat in stack.beats]
    across = planes[0].axes[:2]
    grids = [
        (
            plane.shape,
            plane.spacing,
            *(plane.axes[0] @ across.T).round(1),
            *(across @ (plane.centre - planes[0].centre)).round(),
        )
        for plane in planes
    ]
    counts = Counter(grids)
    return planes[max(range(len(planes)), key=lambda i: (counts[grids[i]], -abs(i - len(planes) // 2)))]


def assemble(stack: Stack, reference: Plane, stored: dict[Frame, np.ndarray]) -> np.ndarray:
    """(slices, phases, rows, columns), rescaled, with bright blood."""
    rescaled = any(frame.slope != 1 or frame.intercept or frame.inverted for frame in stored)
    dtype = np.result_type(*{values.dtype for values in stored.values()})
    if rescaled or dtype.itemsize > 2 or dtype == np.int8:
        dtype = np.dtype(np.float32)
    white = max(
        (_rescale(frame, values).max() for frame, values in stored.items() if frame.inverted), default=0
    )
    pixels = np.empty((len(stack.frames), stack.rhythm.phases, *reference.shape), dtype)
    for beat, frames, target in zip(stack.beats, stack.frames, pixels, strict=True):
        transform = _transform(reference, beat.plane)
        for phase, frame in enumerate(frames):
            values = _rescale(frame, stored[frame]) if rescaled else stored[frame]
            if frame.inverted:
                values = white - values
            target[phase] = values if transform is None else _warp(values.astype(dtype), transform, reference)
    return pixels


def _rescale(frame: Frame, values: np.ndarray) -> np.ndarray:
    return values * np.float32(frame.slope) + np.float32(frame.intercept)


def _transform(reference: Plane, plane: Plane) -> np.ndarray | None:
    """From a reference pixel's (column, row, 1) to the plane's (column, row); None if they are the same."""
    to_pixels = plane.axes[:2] / np.array(plane.spacing[::-1])[:, None]
    steps = reference.axes[:2] * np.array(reference.spacing[::-1])[:, None]
    depth = (plane.centre - reference.centre) @ reference.axes[2]
    origin = reference.position + depth * reference.axes[2] - plane.position
    transform = to_pixels @ np.column_stack([*steps, origin])
    # Shifts and quarter turns move whole pixels, which blurs nothing.
    if np.allclose(transform[:, :2], transform[:, :2].round(), atol=0.5 / max(reference.shape)):
        transform = transform.round()
    return None if plane.shape == reference.shape and np.array_equal(transform, np.eye(2, 3)) else transform


def _warp(values: np.ndarray, transform: np.ndarray, reference: Plane) -> np.ndarray:
    import cv2  # slow to import, and seldom needed

    return cv2.warpAffine(
        values, transform, reference.shape[::-1], flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    )
