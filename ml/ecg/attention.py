"""Which parts of the beat a finding rests on: those whose removal weakens it most."""

from itertools import product

import numpy as np

from ml.ecg import features
from ml.ecg.beats import BEFORE, HERTZ, Beats
from ml.ecg.findings import Attended, BeatPart, Finding
from ml.ecg.model import Model
from ml.readers.exams import LEADS

PARTS_S: dict[BeatPart, tuple[float, float]] = {
    "p": (-0.3, -0.06),
    "qrs": (-0.06, 0.08),
    "st_t": (0.08, 0.44),
}
MOST = 4
MIN_SHARE = 0.4  # of the strongest part's effect


def attended(model: Model, beats: Beats, in_millivolts: bool, finding: Finding) -> list[Attended]:
    """Strongest first. Each part in turn is replaced by that of a normal beat or, for "normal", by nothing."""
    beat = features.channels(beats.typical[None, :, features.WINDOW], np.array([in_millivolts]))[0]
    stand_in = model.usual_beat * (finding != "normal")
    seconds = (features.WINDOW - BEFORE) / HERTZ
    parts = [
        Attended(lead=lead, part=part, start_s=start, end_s=end)
        for lead, (part, (start, end)) in product(LEADS, PARTS_S.items())
    ]
    hidden = np.zeros((len(parts) + 1, *beat.shape), bool)
    for mask, part in zip(hidden, parts, strict=False):
        lead = LEADS.index(part.lead)
        mask[[lead, lead + len(LEADS)] if in_millivolts else lead] = (part.start_s <= seconds) & (
            seconds < part.end_s
        )
    rhythm = np.tile(features.rhythm(beats.intervals), (len(hidden), 1))
    logits = model.logits(np.where(hidden, stand_in, beat), rhythm)[:, features.FINDINGS.index(finding)]
    effects = logits[-1] - logits[:-1]
    return [
        parts[index] for index in np.argsort(-effects)[:MOST] if effects[index] > MIN_SHARE * effects.max()
    ]
