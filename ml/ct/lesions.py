"""Finds everything around the heart that is dense and large enough to count as calcium. Bone is among it."""

from dataclasses import dataclass

import numpy as np
from scipy import ndimage, sparse

from ml.ct.agatston import STANDARD_STEP_MM, THRESHOLD_HU, Candidates, is_large_enough
from ml.ct.grades import Caveat
from ml.ct.quality import caveats
from ml.readers.dicom.ct.heart import Heart, find_heart
from ml.readers.dicom.ct.refusals import ASK
from ml.readers.exams import Ct, require_adult
from ml.refusal import Refusal
from ml.wording import gettext_noop

METHOD = "agatston 1.0"
MAX_PIXELS = 12_000_000
MAX_SPOTS = 60_000  # in the heart
SEARCHED_MM = 240  # twice the heart's height, in case its level was misjudged
NEAR_MM = 30  # around the heart's box, which its arteries lie outside
BONE_MM3 = 12_000  # above the most heavily calcified valve
RIB_MM3 = 500  # a lesion this large that lies away from the heart is taken for bone too
SHORT = gettext_noop("The scan may miss part of the heart, so each score is “at least” what it shows.")
GRAINY = gettext_noop(
    "The images are very grainy. Grain can look like calcium or hide it, so the scores may be wrong."
)
FAINT_DYE = gettext_noop(
    "The blood looks brighter than usual, as it does after contrast dye. That can make the scores too high."
)
CAVEATS = {"short": SHORT, "grainy": GRAINY, "dye": FAINT_DYE}
NOT_GATED = gettext_noop(
    "The scan was not timed to the heartbeat (ECG-gated), as far as its file says. The heart's movement can "
    "blur or hide calcium, so the scores are estimates, and a zero is less sure."
)
NOT_120_KV = gettext_noop(
    "The scan was not taken at the standard 120 kV, so its scores may differ from those of a standard scan."
)
NOT_3_MM = gettext_noop(
    "The slices are not the standard 3 mm thick. We allow for their spacing, but the scores may still "
    "differ from those of a standard scan."
)


@dataclass(frozen=True)
class Prepared:
    heart: Heart
    candidates: Candidates
    is_bone: np.ndarray  # for each of the candidates' places
    peaks: np.ndarray  # the place of each lesion's densest pixel: those near the heart first, and bone last
    caveats: list[Caveat]  # they go wherever a score does
    warnings: tuple[str, ...]


def prepare(ct: Ct) -> Prepared:
    require_adult(ct.subject)
    heart = find_heart(ct)
    places, lesion = _lesions(ct, heart)
    hounsfield = ct.hounsfield.ravel()[places]
    steps = np.gradient(ct.slice_positions_mm)
    by_density = np.argsort(-hounsfield, kind="stable")
    _, densest = np.unique(lesion[by_density], return_index=True)
    peaks = places[by_density[densest]]
    mm3 = np.bincount(lesion, steps[places // ct.hounsfield[0].size]) * np.prod(ct.pixel_spacing_mm)
    is_near = np.bincount(lesion, _is_near(heart, ct, places)) > np.bincount(lesion) / 2
    is_bone = mm3 > np.where(is_near, BONE_MM3, RIB_MM3)
    doubts = caveats(ct, heart)
    departures = {
        NOT_GATED: not ct.is_gated,
        NOT_120_KV: ct.kilovolts and round(ct.kilovolts) != 120,
        NOT_3_MM: not 2.4 <= (ct.thickness_mm or np.median(steps)) <= STANDARD_STEP_MM + 0.1,
    }
    return Prepared(
        heart,
        Candidates(np.array(ct.hounsfield.shape), np.array(ct.pixel_spacing_mm), steps, places, hounsfield),
        is_bone[lesion],
        peaks[np.lexsort((peaks, ~is_near, is_bone))],
        doubts,
        (
            *ct.warnings,
            *(CAVEATS[name] for name in doubts),
            *(warning for warning, applies in departures.items() if applies),
        ),
    )


def _is_near(heart: Heart, ct: Ct, places: np.ndarray) -> np.ndarray:
    margins = (0, *(NEAR_MM / mm for mm in ct.pixel_spacing_mm))
    axes = zip(np.unravel_index(places, ct.hounsfield.shape), heart.box, margins, strict=True)
    return np.logical_and.reduce(
        [(at >= side.start - more) & (at < side.stop + more) for at, side, more in axes]
    )


def _slices_around(ct: Ct, heart: Heart) -> np.ndarray:
    positions = np.array(ct.slice_positions_mm)
    nearest_first = np.argsort(abs(positions - positions[heart.slices].mean()))
    return np.sort(nearest_first[np.gradient(positions)[nearest_first].cumsum() <= SEARCHED_MM])


def _lesions(ct: Ct, heart: Heart) -> tuple[np.ndarray, np.ndarray]:
    """The places, and the lesion of each.

    A spot is a connected area of one slice. Spots that overlap in neighbouring slices form a lesion.
    """
    pixel_mm2 = ct.pixel_spacing_mm[0] * ct.pixel_spacing_mm[1]
    places: list[np.ndarray] = []
    spots: list[np.ndarray] = []
    links = [np.empty((2, 0), int)]
    spot_count = spots_in_heart = pixel_count = 0
    for index in _slices_around(ct, heart):
        image = ct.hounsfield[index]
        labels, _ = ndimage.label(image >= THRESHOLD_HU, np.ones((3, 3)))
        dense = np.flatnonzero(image >= THRESHOLD_HU)
        found = labels.ravel()[dense]
        kept = is_large_enough(np.bincount(found), pixel_mm2)
        dense, spot = dense[kept[found]], kept.cumsum()[found[kept[found]]] - 1 + spot_count
        if places:
            _, above, here = np.intersect1d(places[-1] % image.size, dense, True, return_indices=True)
            links.append(np.array([spots[-1][above], spot[here]]))
        places.append(dense + index * image.size)
        spots.append(spot)
        spot_count += int(kept.sum())
        pixel_count += len(dense)
        if heart.slices.start <= index < heart.slices.stop:
            spots_in_heart += kept[np.unique(labels[heart.rows, heart.columns])[1:]].sum()
        if spots_in_heart > MAX_SPOTS or pixel_count > MAX_PIXELS:
            raise Refusal(
                gettext_noop("This CT scan is too grainy, or covers too much of the body, to be scored."), ASK
            )
    pairs = np.concatenate(links, axis=1)
    touching = sparse.coo_array((np.ones(pairs.shape[1], bool), tuple(pairs)), shape=(spot_count, spot_count))
    _, lesion_of_spot = sparse.csgraph.connected_components(touching, directed=False)
    return np.concatenate(places).astype(np.int32), lesion_of_spot[np.concatenate(spots)]
