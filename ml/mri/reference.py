"""Adult reference ranges, and how a study's measurements stand against them."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import inf
from typing import Literal

from ml.band import Band
from ml.mri.quantities import QUANTITIES, Measure
from ml.stored import Stored

Sex = Literal["male", "female"]

SERIOUS_EF_PERCENT = 40
SERIOUS_WALL_MM = 15

_PETERSEN = "Petersen et al. 2017 (doi:10.1186/s12968-017-0327-9): mean ± 2 SD of healthy adults aged 45–74"
_KAWEL_BOEHM_2020 = (
    "Kawel-Boehm et al. 2020 (doi:10.1186/s12968-020-00683-3), which traces the papillary muscles as wall, "
    "so its volumes run slightly below ours"
)
_KAWEL_BOEHM_2025 = "Kawel-Boehm et al. 2025 (J Cardiovasc Magn Reson 27:101853)"
_ESC = "ESC 2023 cardiomyopathy guideline: 13–14 mm is borderline, and 15 mm or more is thick"


class Range(Stored):
    """Both limits count as normal. None means that there is no limit on that side."""

    low: float | None
    high: float | None
    source: str


class Grade(Stored):
    level: Literal["low", "normal", "high"]
    range: Range
    clearly_abnormal: bool  # never call the heart "normal" beside one of these
    serious: bool  # say how soon to see a doctor; always clearly abnormal too

    @property
    def band(self) -> Band:
        if self.serious:
            return Band.HIGH
        if self.clearly_abnormal:
            return Band.RAISED
        return Band.LOW if self.level == "normal" else Band.BORDERLINE


@dataclass(frozen=True)
class _Reference:
    male: tuple[float, float]
    female: tuple[float, float]
    source: str
    # How far past a limit is more than measuring error. A small ventricle or a strong beat never is.
    clearly_below: float = inf
    clearly_above: float = inf


_REFERENCES = {
    Measure.LV_EF: _Reference((48, 68), (51, 71), _PETERSEN, clearly_below=3),
    Measure.LV_MASS_INDEX: _Reference((35, 71), (28, 56), _PETERSEN, clearly_above=10),
    Measure.LV_EDV_INDEX: _Reference((50, 108), (50, 96), _KAWEL_BOEHM_2020, clearly_above=10),
    Measure.LV_ESV_INDEX: _Reference((11, 47), (10, 40), _KAWEL_BOEHM_2020, clearly_above=10),
    Measure.RV_EF: _Reference((44, inf), (47, inf), _KAWEL_BOEHM_2025, clearly_below=5),
    Measure.RV_EDV_INDEX: _Reference((47, 116), (44, 99), _KAWEL_BOEHM_2025, clearly_above=10),
    Measure.RV_ESV_INDEX: _Reference((16, 52), (13, 43), _KAWEL_BOEHM_2025, clearly_above=10),
    Measure.MAX_WALL: _Reference((-inf, 12.9), (-inf, 12.9), _ESC),
}


def grade(measurements: Mapping[Measure, float], sex: Sex | None) -> dict[Measure, Grade]:
    """A grade for each measurement that has a range. With sex unknown, the range spans both sexes'.

    Values are graded as they are shown, rounded to the decimals in `QUANTITIES`.
    """
    return {
        key: _grade(key, round(value, QUANTITIES[key].decimals), sex)
        for key, value in measurements.items()
        if key in _REFERENCES
    }


def _grade(key: Measure, value: float, sex: Sex | None) -> Grade:
    reference = _REFERENCES[key]
    lows, highs = zip(
        *([getattr(reference, sex)] if sex else [reference.male, reference.female]), strict=True
    )
    low, high = min(lows), max(highs)
    weak = key in (Measure.LV_EF, Measure.RV_EF) and value <= SERIOUS_EF_PERCENT
    serious = weak or (key == Measure.MAX_WALL and value >= SERIOUS_WALL_MM)
    clear = value < low - reference.clearly_below or value > high + reference.clearly_above
    return Grade(
        level="low" if value < low else "high" if value > high else "normal",
        range=Range(
            low=None if low == -inf else low, high=None if high == inf else high, source=reference.source
        ),
        clearly_abnormal=clear or serious,
        serious=serious,
    )
