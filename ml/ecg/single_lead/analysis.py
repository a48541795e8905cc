"""From one lead to the heart's rate and the chance of atrial fibrillation."""

from dataclasses import dataclass

import numpy as np

from ml.ecg.beats import HERTZ, Beats
from ml.ecg.quality import UNWELL, has_spikes
from ml.ecg.single_lead.model import Model
from ml.ecg.single_lead.stretches import MIN_SECONDS, Stretch, stretches
from ml.readers.exams import SingleLeadEcg, require_adult
from ml.refusal import Refusal
from ml.wording import gettext_noop, message

NOISY_FROM = 0.2
MIN_LIKENESS = 0.6
VALIDATED_BPM = (30, 180)
EVEN_WITHIN = 0.2  # of the usual gap between beats
MOSTLY = 0.7
MIN_SHARE_READ = 0.9  # less than this needs a warning
AGAIN = gettext_noop("Rest your arms on a table, keep still, and record it again.")

PART_ONLY = gettext_noop("Part of the strip is too noisy or has no signal, so only the rest was read.")
RATE_OUTSIDE = gettext_noop(
    "The heart rate is outside the range on which the model was checked, so it gives no chance of atrial "
    "fibrillation."
)


@dataclass(frozen=True)
class StripAnalysis:
    heart_rate_bpm: float
    fibrillation: float | None  # its chance; None at a rate on which the model was not validated
    millivolts: np.ndarray  # the whole strip at HERTZ, filtered; NaN where it has no beats
    beats_s: np.ndarray  # in the parts that were read
    warnings: tuple[str, ...]


def analyse(ecg: SingleLeadEcg, model: Model) -> StripAnalysis:
    """Fibrillation comes and goes, so of a long strip's stretches the highest chance counts."""
    require_adult(ecg.subject)
    seconds = len(ecg.millivolts) / ecg.hertz
    if seconds < MIN_SECONDS:
        raise Refusal(
            message(
                gettext_noop("The strip is too short: it lasts %(seconds)s seconds, and we need %(least)s."),
                seconds=int(seconds * 10) / 10,
                least=MIN_SECONDS,
            ),
            gettext_noop("Record it again, for 30 seconds."),
        )
    parts = stretches(ecg)
    judged = [(part, model.chances(part)) for part in parts if _are_heartbeats(part.beats)]
    clear = [(part, chances) for part, chances in judged if chances.noise < NOISY_FROM]
    if not clear:
        raise Refusal(
            gettext_noop("The strip is too noisy, or has too few clear heartbeats, to be read."),
            AGAIN,
            UNWELL,
        )
    bpm = _rate(np.concatenate([part.beats.intervals for part, _ in clear]))
    is_validated = VALIDATED_BPM[0] <= bpm <= VALIDATED_BPM[1]
    seconds_read = sum(part.beats.strip.shape[1] for part, _ in clear) / HERTZ
    cautions = (seconds_read < MIN_SHARE_READ * seconds and PART_ONLY, not is_validated and RATE_OUTSIDE)
    return StripAnalysis(
        heart_rate_bpm=bpm,
        fibrillation=max(chances.fibrillation for _, chances in clear) if is_validated else None,
        millivolts=_joined(parts, seconds),
        beats_s=np.concatenate([part.start_s + part.beats.times for part, _ in clear]),
        warnings=(*ecg.warnings, *(caution for caution in cautions if caution)),
    )


def _are_heartbeats(beats: Beats) -> bool:
    """The network knows the noise of a moving hand, but has never met hum or a bare wire."""
    return bool(beats.likeness[0] >= MIN_LIKENESS) and has_spikes(beats.typical)


def _rate(intervals: np.ndarray) -> float:
    """In one lead a jolt can pass for a beat, so a mostly even rhythm is counted by its even gaps alone."""
    is_even = abs(intervals / np.median(intervals) - 1) < EVEN_WITHIN
    counted = intervals[is_even] if is_even.mean() >= MOSTLY else intervals
    return round(float(60 / counted.mean()), 1)


def _joined(parts: list[Stretch], seconds: float) -> np.ndarray:
    whole = np.full(round(seconds * HERTZ), np.nan, np.float32)
    for part in parts:
        place = whole[round(part.start_s * HERTZ) :][: part.beats.strip.shape[1]]
        place[:] = part.beats.strip[0, : len(place)]
    return whole
