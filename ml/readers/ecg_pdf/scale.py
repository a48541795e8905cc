"""The paper's speed and gain, from what is printed, the grid and the calibration pulses, which must agree."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ml.readers.ecg_pdf.grid import Grid, Millimetre
from ml.readers.ecg_pdf.labels import LeadTrace
from ml.readers.ecg_pdf.pulses import Pulse
from ml.readers.ecg_pdf.refusals import UNKNOWN_SPEED, unreadable
from ml.readers.ecg_pdf.traces import Trace
from ml.wording import gettext_noop

SPEEDS = (12.5, 25, 50, 100)  # mm/s
GAINS = (2.5, 5, 10, 20, 40)  # mm/mV
SPEED_BY_PULSE_WIDTH = {2.5: 25, 5: 25, 10: 50}  # a pulse lasts 200 ms, or on some machines 100
PULSE_SECONDS = (0.035, 0.3)  # outside which the printed speed can't be right
AGREE, EXACT = 0.06, 0.004
BESIDE_MM = 20
_NUMBER = r"(\d{1,3}(?:[.,]\d{1,2})?)"
_PER = r"\s?[mм] ?[mм] ?/ ?"
SPEED = re.compile(
    rf"(?<![\d.,]){_NUMBER}{_PER}[sс]|mm/s(?:ec)?\)?: ?{_NUMBER}(?![\d.,]*\s?mm)", re.IGNORECASE
)
GAIN = re.compile(rf"(?<![\d.,])(?:{_NUMBER} ?/ ?)?{_NUMBER}{_PER}[mм] ?[vв]", re.IGNORECASE)
LIMB = re.compile(r"\b(?:limb|extr[eé]m|membre|miembro|p[eé]ri[pf]|frontal)", re.IGNORECASE)
CHEST = re.compile(r"\b(?:chest|brust|pr[eé]cord|th?ora|V1 ?(?:-|to|\.\.+) ?V?6)", re.IGNORECASE)


class PrintedScale(NamedTuple):
    speeds: tuple[float, ...]
    gains: tuple[float, ...]
    is_split: bool  # whether there are two gains, the limb leads' and then the chest leads'

    @property
    def is_whole(self) -> bool:
        return bool(self.speeds and self.gains)

    def completed_by(self, drawn: "PrintedScale") -> "PrintedScale":
        """Lettering that is drawn as shapes can be misread, so only standard figures count."""
        speeds = self.speeds or (drawn.speeds if set(drawn.speeds) <= set(SPEEDS) else ())
        source = drawn if not self.gains and set(drawn.gains) <= set(GAINS) else self
        return source._replace(speeds=speeds)


def printed_scale(text: str) -> PrintedScale:
    """Two gains are the limb and chest leads' if they are named so, or written as in "10/5 mm/mV"."""
    speeds, gains = _numbers(SPEED.findall(text)), _numbers(GAIN.findall(text))
    lines = "\n".join(line for line in text.splitlines() if GAIN.search(line))
    limb, chest = LIMB.search(lines), CHEST.search(lines)
    gains = gains[::-1] if limb and chest and chest.start() < limb.start() else gains
    is_named = bool(limb or chest) or any(first for first, _ in GAIN.findall(lines))
    return PrintedScale(speeds, gains, is_split=is_named and len(gains) == 2 and gains[0] > gains[1])


def _numbers(matches: Iterable[tuple[str, ...]]) -> tuple[float, ...]:
    return tuple(dict.fromkeys(float(each.replace(",", ".")) for match in matches for each in match if each))


@dataclass(frozen=True)
class Paper:
    """All that a page tells of its scale."""

    printed: PrintedScale
    grid: Grid
    pulses: list[Pulse]
    rows: list[Trace]

    def ruled(self, row: Trace) -> Millimetre | None:
        return self.grid.millimetre(row, max(each.width for each in self.rows))

    def millimetre(self, row: Trace) -> Millimetre:
        """A page may have been shrunk to fit, so that its own millimetres are not the paper's."""
        ruled = self.ruled(row)
        tallest = max((pulse.heights[0] for pulse in self.pulses), default=0)
        is_true_to_size = bool(_nearest(tallest, self.printed.gains or GAINS, EXACT))
        if ruled:
            # Some machines rule their grid a percent or two off, and some dot its lines every half millimetre.
            is_off = np.allclose(ruled, 1, rtol=0.03) and abs(ruled.up - 1) > EXACT
            is_dotted = np.allclose(ruled, 0.5, rtol=0.03) and bool(self.printed.gains)
            return Millimetre(1, 1) if is_true_to_size and (is_off or is_dotted) else ruled
        if tallest and any(self.printed.gains[:1]):
            size = 1 if is_true_to_size else tallest / self.printed.gains[0]
            if _nearest(self.pulses[0].width / size, SPEED_BY_PULSE_WIDTH, AGREE) or size == 1:
                return Millimetre(size, size)
        elif is_true_to_size or self._lasts_whole_seconds():
            return Millimetre(1, 1)
        raise unreadable(gettext_noop("It has no grid or calibration pulse to measure by."))

    def speed(self, millimetre: Millimetre) -> float:
        """In mm/s."""
        if len(self.printed.speeds) > 1:
            raise unreadable(
                gettext_noop("We can't tell which of its printed speeds applies to which trace.")
            )
        width = self._pulse_width(millimetre)
        if self.printed.speeds:
            speed = _nearest(self.printed.speeds[0], SPEEDS, EXACT)
            if speed and width and not PULSE_SECONDS[0] < width / speed < PULSE_SECONDS[1]:
                raise unreadable(gettext_noop("Its calibration pulse doesn't fit its printed speed."))
        else:
            speed = self._speed_by_pulse(millimetre)
        if not speed:
            raise unreadable(UNKNOWN_SPEED)
        return speed

    def gain(self, named: LeadTrace, millimetre: Millimetre) -> float:
        """In mm/mV."""
        part = -1 if (named.lead or "").startswith("V") else 0
        if len(self.printed.gains) > 1 and not self.printed.is_split:
            raise unreadable(gettext_noop("We can't tell which of its printed scales applies to which lead."))
        own = [pulse for pulse in self.pulses if self._is_beside(pulse, named)]
        shown = {_nearest(pulse.heights[part] / millimetre.up, GAINS, AGREE) for pulse in own or self.pulses}
        if self.printed.gains:
            gain = _nearest(self.printed.gains[part], GAINS, EXACT)
            if not shown <= ({gain} if own else set(self.printed.gains)):
                raise unreadable(gettext_noop("Its calibration pulse doesn't fit its printed scale."))
        else:
            gain = shown.pop() if len(shown) == 1 else 0
        if not gain:
            raise unreadable(gettext_noop("We can't tell how tall a millivolt is."))
        return gain

    def has_doubtful_speed(self) -> bool:
        """A pulse of 5 mm lasts the standard 200 ms at 25 mm/s, but some machines' 100 ms at 50 mm/s."""
        by_pulse = self._speed_by_pulse(self.millimetre(max(self.rows, key=lambda row: row.width)))
        return bool(by_pulse) and by_pulse not in self.printed.speeds

    def _pulse_width(self, millimetre: Millimetre) -> float:
        return float(np.median([pulse.width for pulse in self.pulses] or [0])) / millimetre.across

    def _speed_by_pulse(self, millimetre: Millimetre) -> float:
        return SPEED_BY_PULSE_WIDTH.get(
            _nearest(self._pulse_width(millimetre), SPEED_BY_PULSE_WIDTH, AGREE), 0
        )

    def _is_beside(self, pulse: Pulse, named: LeadTrace) -> bool:
        nearest = min(self.rows, key=lambda row: abs(row.baseline - pulse.baseline))
        return nearest is named.row and -BESIDE_MM < pulse.right - named.trace.left < BESIDE_MM / 2

    def _lasts_whole_seconds(self) -> bool:
        """A row of exactly five or ten seconds at the printed speed shows that the page was not resized."""
        widest = max(row.width for row in self.rows)
        return any(_nearest(widest / (speed or 1), (5, 10), EXACT) for speed in self.printed.speeds)


def _nearest(value: float, standards: Iterable[float], tolerance: float) -> float:
    """0 if none is near."""
    return next((each for each in standards if abs(value - each) <= tolerance * each), 0)
