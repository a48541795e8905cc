"""From one clip to a mask of every frame, and the beat to measure."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import cv2
import numpy as np

from ml.echo.discs import measure
from ml.echo.key_frames import key_frames
from ml.echo.labels import BACKGROUND, LV
from ml.echo.network import Network, warm_up
from ml.echo.outlines import outline_of
from ml.echo.results import Beat
from ml.echo.search import Sighting, certainty, find_heart, largest_piece
from ml.echo.window import Window
from ml.readers.exams import EchoFrames, EchoView
from ml.refusal import Refusal
from ml.wording import gettext_noop as _
from ml.wording import sentences

THREADS = 2
LEAST_CERTAINTY = 0.8
DOUBTFUL_CERTAINTY = 0.89
CLEAR_SHARE = 0.75  # of the frames, or end-systole itself may be among the unclear ones
OTHER_VIEW = 0.1
# The key frames are traced through each of these mirrors and zooms, and the tracings are averaged.
GLANCES = [np.diag([side * zoom, zoom]) for side, zoom in ((1, 0.95), (-1, 1), (1, 1.04), (-1, 1.09))]

NO_VENTRICLE = sentences(
    _("No left ventricle could be traced with confidence in this clip."),
    _("It may be another view or organ, or too unclear."),
    _("Pick an apical four- or two-chamber clip."),
)


@dataclass(frozen=True)
class Tracing:
    masks: np.ndarray  # uint8, in the shape of the clip's pixels: 1 left ventricle, 2 myocardium, 3 atrium
    beat: Beat
    certainty: float  # from 0 to 1, at the less certain of the two key frames
    warnings: tuple[str, ...]  # sentences for the clinician
    model: str
    checksum: str
    terms: str  # a sentence to show with the result


def trace(clip: EchoFrames, view: EchoView | None = None, *, network: Network | None = None) -> Tracing:
    """Raises `Refusal` if the clip shows no plausible ventricle, and `ModelUnavailable`.

    `view` is what the clip was picked as. It only adds a warning if the clip looks like the other.
    """
    if len(clip.pixels) < 2:
        raise Refusal(_("This is a still picture."), _("Pick a clip that shows the heart beating."))
    network = network or warm_up()
    sighting = find_heart(clip, network)
    if sighting.apical < LEAST_CERTAINTY:
        raise Refusal(NO_VENTRICLE)
    window, masks = sighting.window, np.zeros(clip.pixels.shape, np.uint8)

    def trace_frame(frame: int) -> tuple[float, float]:
        shares = _one_heart(network(window.cut(clip.pixels[frame])).shares)
        window.paint(shares, masks[frame])
        return shares[LV].sum(), certainty(shares)

    def trace_key_frame(frame: int, partner: int) -> float:
        shares = _from_several_glances(clip.pixels[frame], clip.pixels[partner], window, network)
        window.paint(_one_heart(shares), masks[frame])
        return certainty(shares)

    with ThreadPoolExecutor(THREADS) as threads:
        areas, certainties = np.transpose(list(threads.map(trace_frame, range(len(masks)))))
        clear = np.flatnonzero(certainties >= LEAST_CERTAINTY)  # a blank frame is not end-systole
        if len(clear) <= len(masks) * CLEAR_SHARE:
            raise Refusal(NO_VENTRICLE)
        ed, es = (int(clear[index]) for index in key_frames(areas[clear]))
        least_certainty = min(threads.map(trace_key_frame, (ed, es), (es, ed)))
    if least_certainty < LEAST_CERTAINTY:
        raise Refusal(NO_VENTRICLE)
    beat = Beat(
        ed_frame=ed,
        es_frame=es,
        ed=outline_of(masks[ed] == LV),
        es=outline_of(masks[es] == LV),
        pixel_spacing_mm=clip.pixel_spacing_mm,
        upside_down=window.upside_down,
    )
    measure(beat)  # refuses what is no beating ventricle
    warnings = _warnings(clip, beat, view, sighting, least_certainty)
    folder = network.folder
    return Tracing(
        masks, beat, least_certainty, warnings, folder.version, folder.checksum, folder.card["terms"]
    )


def view_chances(clip: EchoFrames, *, network: Network | None = None) -> dict[EchoView, float]:
    """From 0 to 1, how much a clip looks like each apical view. It ranks clips, and needs only three frames."""
    sighting = find_heart(clip, network or warm_up())
    return {
        EchoView.A4C: sighting.apical * sighting.four_chamber,
        EchoView.A2C: sighting.apical * (1 - sighting.four_chamber),
    }


def _from_several_glances(
    frame: np.ndarray, partner: np.ndarray, window: Window, network: Network
) -> np.ndarray:
    tracings = []
    for glance in map(window.changed, GLANCES):
        shares = network(glance.cut(frame), glance.cut(partner)).shares
        tracings.append([window.take_from(glance, share) for share in shares])
    return np.mean(tracings, axis=0)


def _one_heart(shares: np.ndarray) -> np.ndarray:
    """Clears whatever lies apart from the largest piece, in place."""
    heart = shares[BACKGROUND] < 0.5
    near = cv2.dilate(largest_piece(heart).view(np.uint8), np.ones((5, 5), np.uint8))
    shares[LV:] *= near
    return shares


def _warnings(
    clip: EchoFrames, beat: Beat, view: EchoView | None, sighting: Sighting, least_certainty: float
) -> tuple[str, ...]:
    like_picked = {EchoView.A4C: sighting.four_chamber, EchoView.A2C: 1 - sighting.four_chamber}
    like_other = (
        _("This clip looks more like a two-chamber view.")
        if view == EchoView.A4C
        else _("This clip looks more like a four-chamber view.")
    )
    doubts = {
        _("The ventricle's border is unclear. Check the outlines closely."): least_certainty
        < DOUBTFUL_CERTAINTY,
        like_other: view in like_picked and like_picked[view] < OTHER_VIEW,
        _("The ventricle is smallest at one end of the clip, which may not hold the whole of systole."): (
            beat.es_frame in (0, len(clip.pixels) - 1)
        ),
    }
    return tuple(doubt for doubt, applies in doubts.items() if applies)
