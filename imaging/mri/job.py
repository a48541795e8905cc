"""What a worker does with a cine MRI."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from io import BytesIO

import numpy as np

from imaging.image_cnn import job as image_cnn
from imaging.mri.pictures import viewer_json
from imaging.mri.reading import reading_of
from imaging.reading.untyped import Reading
from ml.mri import analysis as mri
from ml.readers.exams import Cine


def warm_up() -> None:
    mri.warm_up()
    image_cnn.warm_up()


def read(cine: Cine, progress: Callable[[float], None] | None) -> Reading:
    analysis = mri.analyse(cine, progress=progress)
    with ThreadPoolExecutor(1) as second_core:
        opinion = second_core.submit(image_cnn.stored_opinion, cine, analysis)
        files = {"masks": _masks_npz(cine, analysis.masks), "viewer": viewer_json(cine, analysis)}
    reading = reading_of(analysis, cine)
    return replace(reading, result=reading.result | {"image_opinion": opinion.result()}, files=lambda: files)


def _masks_npz(cine: Cine, labels: np.ndarray) -> bytes:
    file = BytesIO()
    np.savez_compressed(
        file,
        labels=labels,
        pixel_spacing_mm=cine.pixel_spacing_mm,
        slice_positions_mm=cine.slice_positions_mm,
    )
    return file.getvalue()
