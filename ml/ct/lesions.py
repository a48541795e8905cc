"""Finds everything in a CT that is dense and large enough to count as calcium. Bone is among it."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage, sparse

from ml.ct.agatston import STANDARD_STEP_MM, THRESHOLD_HU, Candidates, is_large_enough
from ml.ct.grades import Caveat
from ml.ct.quality import caveats
from ml.readers.dicom.ct.refusals import ASK
from ml.readers.exams import Ct, require_adult
from ml.refusal import Refusal
from ml.wording import gettext_noop

METHOD = "agatston 1.0"
MAX_PIXELS = 12_000_000
MAX_SPOTS = 60_000
BONE_MM3 = 12_000  # above the most heavily calcified valve
SHORT = gettext_noop("The scan covers less than 9 cm, so it may miss part of the heart's arteries.")
GRAINY = gettext_noop(
    "The images are very grainy. Grain can look like calcium or hide it, so the scores may be wrong."
)
FAINT_DYE = gettext_noop(
    "The blood looks brighter than usual, as it does after contrast dye. That can make the scores too high."
)
CAVEATS = {"short": SHORT, "grainy": GRAINY, "dye": FAINT_DYE}
NOT_120_KV = gettext_noop(
    "The scan was not taken at the standard 120 kV, so its scores may differ from those of a standard scan."
)
NOT_3_MM = gettext_noop(
    "The slices are not the standard 3 mm thick. We allow for their spacing, but the scores may still "
    "differ from those of a standard scan."
)


@dataclass(frozen=True)
class Prepared:
    candidates: Candidates
    peaks: np.ndarray  # the place of each lesion's densest pixel, from head to foot, with bone last
    caveats: list[Caveat]  # they go wherever a score does
    warnings: tuple[str, ...]


def prepare(ct: Ct) -> Prepared:
    require_adult(ct.subject)
    places, lesion = _lesions(ct)
    hounsfield = ct.hounsfield.ravel()[places]
    steps = np.gradient(ct.slice_positions_mm)
    by_density = np.argsort(-hounsfield, kind="stable")
    _, densest = np.unique(lesion[by_density], return_index=True)
    peaks = places[by_density[densest]]
    mm3 = np.bincount(lesion, steps[places // ct.hounsfield[0].size]) * np.prod(ct.pixel_spacing_mm)
    doubts = caveats(ct)
    departures = {
        NOT_120_KV: ct.kilovolts and round(ct.kilovolts) != 120,
        NOT_3_MM: not 2.4 <= (ct.thickness_mm or np.median(steps)) <= STANDARD_STEP_MM + 0.1,
    }
    return Prepared(
        Candidates(np.array(ct.hounsfield.shape), np.array(ct.pixel_spacing_mm), steps, places, hounsfield),
        peaks[np.lexsort((peaks, mm3 > BONE_MM3))],
        doubts,
        (
            *ct.warnings,
            *(CAVEATS[name] for name in doubts),
            *(warning for warning, applies in departures.items() if applies),
        ),
    )


def _lesions(ct: Ct) -> tuple[np.ndarray, np.ndarray]:
    """The places, and the lesion of each.

    A spot is a connected area of one slice. Spots that overlap in neighbouring slices form a lesion.
    """
    pixel_mm2 = ct.pixel_spacing_mm[0] * ct.pixel_spacing_mm[1]
    places: list[np.ndarray] = []
    spots: list[np.ndarray] = []
    links = [np.empty((2, 0), int)]
    spot_count = pixel_count = 0
    for index, image in enumerate(ct.hounsfield):
        labels, _ = ndimage.label(image >= THRESHOLD_HU, np.ones((3, 3)))
        dense = np.flatnonzero(labels)
        found = labels.ravel()[dense]
        kept = is_large_enough(np.bincount(found), pixel_mm2)
        dense, spot = dense[kept[found]], kept.cumsum()[found[kept[found]]] - 1 + spot_count
        if index:
            _, above, here = np.intersect1d(places[-1] % image.size, dense, True, return_indices=True)
            links.append(np.array([spots[-1][above], spot[here]]))
        places.append(dense + index * image.size)
        spots.append(spot)
        spot_count += int(kept.sum())
        pixel_count += len(dense)
        if spot_count > MAX_SPOTS or pixel_count > MAX_PIXELS:
            raise Refusal(f"This CT scan is too grainy, or covers too much of the body, to be scored. {ASK}")
    pairs = np.concatenate(links, axis=1)
    touching = sparse.coo_array((np.ones(pairs.shape[1], bool), tuple(pairs)), shape=(spot_count, spot_count))
    _, lesion_of_spot = sparse.csgraph.connected_components(touching, directed=False)
    return np.concatenate(places).astype(np.int32), lesion_of_spot[np.concatenate(spots)]
