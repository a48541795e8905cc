"""Refuses a strip that can't be read, and names the cause."""

from collections.abc import Iterator

import numpy as np
from scipy import ndimage

from ml.ecg.beats import Beats, find_beats, median
from ml.ecg.pages import MAX_GAP_SECONDS, is_page
from ml.readers.exams import LEADS, Ecg
from ml.readers.leads import ASK
from ml.refusal import Refusal
from ml.wording import gettext_noop as _
from ml.wording import message

SECONDS = 10
MIN_SECONDS = 5
MIN_LEAD_SECONDS = 2  # a page with four columns prints 2.5
MARGIN_SECONDS = 0.4  # that a page may leave out, at its edges
STEP_SECONDS = 5  # stretches overlap, so that no pause hides where two of them meet
MAX_FLAT_SECONDS = 2.5  # longer than the quiet between two beats of a very slow heart
MAX_UNPRINTED_SECONDS = 0.2  # between two columns; any more could hide a beat
MIN_LEAD_MV, MIN_TALLEST_MV, MAX_TALLEST_MV = 0.03, 0.25, 12
MIN_LIKENESS, MIN_USUAL_LIKENESS = 0.5, 0.75
MIN_SPIKINESS = 2.2  # a sine wave has 1.6, and the broadest beats of PTB-XL about 5
# The steepest slopes over the usual one: PTB-XL has 7 or more, and a quivering heart never rests.
MIN_REST = 5.5
RACING_BPM, RACING_LIKENESS = 180, 0.95
MAX_NOISY_LIMB_LEADS = 2  # the limb lead at right angles to the heart's axis is small, and so looks noisy
REPEAT = _("Ask the clinic to look at it, and to record it again.")
UNWELL = _("If you feel faint, short of breath or have chest pain, call emergency services now.")
FLAT = _("These leads are flat for part or all of the time, as when a sticker comes loose: %(leads)s.")


class NoHeartbeats(Refusal):
    """Noise and ventricular fibrillation look alike, so its words must do for both."""


def first_readable(ecg: Ecg) -> Beats:
    return next(stretch for stretch in stretches(ecg) if isinstance(stretch, Beats))


def stretches(ecg: Ecg) -> list[Beats | Refusal]:
    """The beats of every ten seconds, or why they can't be read. At least one can."""
    seconds = ecg.leads.shape[1] / ecg.hertz
    _require_length(seconds)
    if is_page(ecg):
        return [_checked(_printed_runs(ecg), ecg)]
    found: list[Beats | Refusal] = []
    for start in _starts(seconds):
        leads = ecg.leads[:, round(start * ecg.hertz) : round((start + SECONDS) * ecg.hertz)]
        try:
            found.append(_checked(_unbroken(leads, ecg.hertz), ecg))
        except Refusal as refusal:
            found.append(refusal)
    refusals = [stretch for stretch in found if isinstance(stretch, Refusal)]
    if len(refusals) == len(found):
        raise max(refusals, key=lambda refusal: isinstance(refusal, NoHeartbeats))
    return found


def _starts(seconds: float) -> Iterator[float]:
    yield 0
    if (last := seconds - SECONDS) > 0.5:
        yield from np.arange(STEP_SECONDS, last, STEP_SECONDS)
        yield last


def _unbroken(leads: np.ndarray, hertz: float) -> np.ndarray:
    _refuse(
        (~np.isfinite(leads)).sum(axis=1) > MAX_GAP_SECONDS * hertz, _("These leads have gaps: %(leads)s.")
    )
    return np.array([_bridged(lead) for lead in leads])


def _printed_runs(ecg: Ecg) -> np.ndarray:
    """Each lead's longest run, over the time that they span together."""
    runs = np.full(ecg.leads.shape, np.nan)
    for run, lead in zip(runs, ecg.leads, strict=True):
        (known,) = np.isfinite(lead).nonzero()
        longest = max(
            np.split(known, 1 + np.flatnonzero(np.diff(known) > MAX_GAP_SECONDS * ecg.hertz)), key=len
        )
        if len(longest) >= MIN_LEAD_SECONDS * ecg.hertz:
            span = slice(longest[0], longest[-1] + 1)
            run[span] = _bridged(lead[span])
    _refuse(np.isnan(runs).all(axis=1), _("The ECG shows too little of these leads: %(leads)s."))
    (known,) = np.isfinite(runs).any(axis=0).nonzero()
    if np.diff(known).max() > MAX_UNPRINTED_SECONDS * ecg.hertz:
        raise Refusal(_("The ECG has a gap in every lead at once, so its rhythm can't be followed."), ASK)
    _require_length((known[-1] + 1 - known[0]) / ecg.hertz)
    return runs[:, known[0] : known[-1] + 1]


def _bridged(lead: np.ndarray) -> np.ndarray:
    known = np.isfinite(lead)
    return (
        lead.astype(float)
        if known.all()
        else np.interp(np.arange(len(lead)), known.nonzero()[0], lead[known])
    )


def _require_length(seconds: float) -> None:
    if seconds < MIN_SECONDS - MARGIN_SECONDS:
        raise Refusal(
            message(
                _("The ECG is too short: it lasts %(seconds)s seconds, and we need %(least)s."),
                seconds=int(seconds * 10) / 10,
                least=MIN_SECONDS,
            ),
            ASK,
        )


def _checked(leads: np.ndarray, ecg: Ecg) -> Beats:
    moves = (np.diff(leads) != 0).view(np.uint8)
    _refuse(
        ndimage.maximum_filter1d(moves, round(MAX_FLAT_SECONDS * ecg.hertz), mode="constant", cval=1).min(
            axis=1
        )
        == 0,
        FLAT,
    )

    beats = find_beats(leads, ecg.hertz)
    # A pause, or a run of other beats, can leave one of a page's columns without a typical beat.
    if beats is None or np.isnan(beats.typical).any() or not _are_heartbeats(beats):
        raise NoHeartbeats(
            _("The ECG is too noisy, or has too few clear heartbeats, to be read."),
            _("Movement can cause that, but so can a life-threatening rhythm."),
            _(
                "If it was recorded in the last day and no doctor has seen it, or if you feel unwell, call emergency services now."
            ),
            _("If someone has collapsed and is not breathing normally, call and start CPR."),
            _("Otherwise, ask the clinic today to look at it."),
        )
    if abs(np.corrcoef(beats.typical)).min() > 0.999:
        raise Refusal(_("The ECG has the same trace in every lead, so it is not a 12-lead recording."), ASK)
    if ecg.in_millivolts:
        sizes = np.ptp(beats.typical, axis=1)
        if not MIN_TALLEST_MV <= sizes.max() <= MAX_TALLEST_MV:
            raise Refusal(
                message(
                    _("The ECG's beats measure %(millivolts)s mV, so its scale must be wrong."),
                    millivolts=float(f"{sizes.max():.2g}"),
                ),
                ASK,
            )
        _refuse(np.nanmax(beats.strip, axis=1) - np.nanmin(beats.strip, axis=1) < MIN_LEAD_MV, FLAT)
    noisy = beats.likeness < MIN_LIKENESS
    drowned = ecg.in_millivolts and noisy[np.nanstd(beats.strip[:6], axis=1).argmax()]
    if drowned or noisy[6:].any() or noisy.sum() > MAX_NOISY_LIMB_LEADS:
        _refuse(noisy, _("These leads are too noisy: %(leads)s."))
    return beats


def _are_heartbeats(beats: Beats) -> bool:
    likeness = median(beats.likeness, axis=0)
    slopes = np.sort(abs(np.diff(beats.strip)))
    ranks = (np.isfinite(slopes).sum(axis=1, keepdims=True) * [0.5, 0.99]).astype(int)
    usual, steepest = np.take_along_axis(slopes, ranks, axis=1).T
    rests = np.median(steepest / (usual + 1e-12)) >= MIN_REST
    # Such a heart has no time to rest either, but its rate can be counted.
    races = likeness >= RACING_LIKENESS and 60 / beats.intervals.mean() > RACING_BPM
    return bool(likeness >= MIN_USUAL_LIKENESS and has_spikes(beats.typical) and (rests or races))


def has_spikes(typical: np.ndarray) -> bool:
    """Hum repeats as faithfully as a heartbeat does, but is about as steep all along."""
    slopes = abs(np.diff(typical))
    return bool(np.median(slopes.max(axis=1) / (slopes.mean(axis=1) + 1e-12)) >= MIN_SPIKINESS)


def _refuse(faulty: np.ndarray, fault: str) -> None:
    if faulty.any():
        leads = [_("all of them")] if faulty.all() else [LEADS[index] for index in np.flatnonzero(faulty)]
        raise Refusal(message(fault, leads=leads), REPEAT, UNWELL)
