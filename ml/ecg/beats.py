"""Finds the heartbeats in a strip, and the typical one. Training and serving both start here."""

from dataclasses import dataclass
from fractions import Fraction
from functools import cache

import numpy as np
import scipy  # it loads `signal`, a second's work and 50 MB, only when the first ECG needs it

COMMON_HERTZ = 100  # every recording passes through the training data's rate, so that all look alike
HERTZ = 200  # beats are timed and aligned more finely than that
BEFORE, AFTER = 88, 120  # samples of a beat, around the middle of its QRS complex
QRS = slice(BEFORE - 16, BEFORE + 16)
MAX_SHIFT = 8
DIAGNOSTIC_BAND, QRS_BAND = (0.5, 40), (7, 25)  # Hz
MIN_GAP = round(0.22 * HERTZ)
T_WAVE_REACH = round(0.42 * HERTZ)


@dataclass(frozen=True)
class Beats:
    strip: np.ndarray  # (12, samples) at HERTZ, filtered
    times: np.ndarray  # of each QRS complex, in seconds
    typical: np.ndarray  # (12, BEFORE + AFTER): the median of the beats of the commonest shape
    likeness: np.ndarray  # for each lead, how well a usual beat correlates with the others

    @property
    def intervals(self) -> np.ndarray:
        return np.diff(self.times)


def resampled(leads: np.ndarray, hertz: float, target: float) -> np.ndarray:
    ratio = Fraction(target / hertz).limit_denominator(400)
    # Without its offset, which the filter's ripple would turn into a tone.
    centred = leads - leads.mean(axis=1, keepdims=True)
    return scipy.signal.resample_poly(centred, ratio.numerator, ratio.denominator, axis=1, padtype="line")


def find_beats(leads: np.ndarray, hertz: float) -> Beats | None:
    """None if there are too few whole beats to compare."""
    common = resampled(leads, hertz, COMMON_HERTZ)
    filtered = scipy.signal.sosfiltfilt(
        _band_pass(4, DIAGNOSTIC_BAND, COMMON_HERTZ), common, padtype="even", padlen=300
    )
    strip = resampled(filtered, COMMON_HERTZ, HERTZ).astype(np.float32)
    sharp = scipy.signal.sosfiltfilt(_band_pass(2, QRS_BAND, HERTZ), strip)
    sharp /= np.percentile(abs(sharp), 98, axis=1, keepdims=True) + 1e-12
    peaks = _complexes(sharp)
    whole = peaks[(peaks >= BEFORE + MAX_SHIFT) & (peaks < strip.shape[1] - AFTER - MAX_SHIFT)]
    if len(whole) < 3:
        return None
    beats = strip[:, _aligned(sharp, whole)[:, None] + np.arange(-BEFORE, AFTER)]  # lead, beat, sample
    beats -= _median(beats, axis=2)[..., None]
    return Beats(strip, peaks / HERTZ, _median(beats, axis=1), _likeness(beats))


@cache
def _band_pass(order: int, band: tuple[float, float], hertz: int) -> np.ndarray:
    return scipy.signal.butter(order, band, "bandpass", fs=hertz, output="sos")


def _complexes(sharp: np.ndarray) -> np.ndarray:
    """A QRS complex is steep in most leads at once, which noise in a few of them is not."""
    power = scipy.ndimage.gaussian_filter1d(sharp**2, 0.025 * HERTZ)
    envelope = np.sqrt(np.sort(power, axis=0)[2:-2].mean(axis=0))
    peaks, _ = scipy.signal.find_peaks(envelope, distance=MIN_GAP)
    if len(peaks) < 4:
        return peaks
    floor = np.percentile(envelope, 20)
    heights = envelope[peaks] - floor
    tall = np.median(np.sort(heights)[-7:])
    kept: list[int] = []
    for peak in peaks[heights > 0.3 * tall]:
        is_t_wave = kept and peak - kept[-1] < T_WAVE_REACH and envelope[peak] < 0.5 * envelope[kept[-1]]
        if not is_t_wave:
            kept.append(peak)
    return np.array(kept, int)


def _aligned(sharp: np.ndarray, peaks: np.ndarray) -> np.ndarray:
    """The peaks of the beats that are like the most central one, each moved to where it fits that best."""
    around = np.arange(QRS.start, QRS.stop) - BEFORE
    shifts = np.arange(-MAX_SHIFT, MAX_SHIFT + 1)
    windows = sharp[:, peaks[:, None, None] + shifts[:, None] + around]  # lead, beat, shift, sample
    windows = _unit(windows.transpose(1, 2, 0, 3).reshape(len(peaks), len(shifts), -1))
    fits = windows @ windows[:, MAX_SHIFT].T  # beat, shift, the beat compared with
    fit = fits[:, :, fits.max(axis=1).sum(axis=0).argmax()]
    alike = fit.max(axis=1) >= min(0.8, np.sort(fit.max(axis=1))[-3])
    return (peaks + shifts[fit.argmax(axis=1)])[alike]


def _likeness(beats: np.ndarray) -> np.ndarray:
    core = beats[:, :, BEFORE - 30 : BEFORE + 60]
    ramp = _unit(np.linspace(-1, 1, core.shape[2]))  # not signal.detrend, whose solver starts threads
    core = core - core.mean(axis=2, keepdims=True) - (core @ ramp)[:, :, None] * ramp
    others = core.sum(axis=1, keepdims=True) - core
    return np.median((_unit(core) * _unit(others)).sum(axis=2), axis=1)


def _median(values: np.ndarray, axis: int) -> np.ndarray:
    """Of many short rows, which are several times quicker to sort than to partition, as `np.median` does."""
    count = values.shape[axis]
    return np.sort(values, axis).take([(count - 1) // 2, count // 2], axis).mean(axis)


def _unit(values: np.ndarray) -> np.ndarray:
    return values / (np.linalg.norm(values, axis=-1, keepdims=True) + 1e-12)
