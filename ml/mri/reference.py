"""Adult reference ranges by age and sex, and how a study's measurements stand against them."""

from collections.abc import Mapping
from functools import cache
from math import inf
from typing import Literal

from ml.band import Band
from ml.guidelines.coefficients import read_table
from ml.mri.quantities import QUANTITIES, Measure
from ml.stored import Stored
from ml.wording import gettext_noop as _

Sex = Literal["male", "female"]

SERIOUS_EF_PERCENT = 40
SERIOUS_WALL_MM = 15
PRESERVED_LV_EF_PERCENT = 50  # the plan follows up what is less, though some ranges start at 45

_NAMES_IN_TABLE = {
    "LVEDVi": Measure.LV_EDV_INDEX,
    "LVESVi": Measure.LV_ESV_INDEX,
    "LVSVi": Measure.LV_SV_INDEX,
    "LVEF": Measure.LV_EF,
    "LVMi": Measure.LV_MASS_INDEX,
    "RVEDVi": Measure.RV_EDV_INDEX,
    "RVESVi": Measure.RV_ESV_INDEX,
    "RVSVi": Measure.RV_SV_INDEX,
    "RVEF": Measure.RV_EF,
}
_AGE_GROUPS = {"18-29": 30, "30-39": 40, "40-49": 50, "50-59": 60, "60-69": 70, "70+": inf}  # and their ends
_PEOPLE = {"male": "men", "female": "women", None: "men and women"}
_EJECTION_FRACTIONS = (Measure.LV_EF, Measure.RV_EF)
# How far past a limit is more than measuring error. A small ventricle or a strong beat never is.
_CLEARLY_BELOW = {Measure.LV_EF: 3, Measure.RV_EF: 5}
_CLEARLY_ABOVE = dict.fromkeys(
    (
        Measure.LV_MASS_INDEX,
        Measure.LV_EDV_INDEX,
        Measure.LV_ESV_INDEX,
        Measure.RV_EDV_INDEX,
        Measure.RV_ESV_INDEX,
    ),
    10,
)
_CLEARLY_WEAK_LV_PERCENT = 45  # under this, whatever the range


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
    mildly_reduced: bool = False  # an LV ejection fraction of 41 to 49%, whether in range or not

    @property
    def band(self) -> Band:
        if self.serious:
            return Band.HIGH
        if self.clearly_abnormal:
            return Band.RAISED
        return Band.LOW if self.level == "normal" else Band.BORDERLINE


_WALL = Range(
    low=None,
    high=12.9,
    source=_("ESC 2023 cardiomyopathy guideline: 13–14 mm is borderline, and 15 mm or more is thick"),
)


def grade(
    measurements: Mapping[Measure, float], sex: Sex | None, age_years: float | None = None
) -> dict[Measure, Grade]:
    """A grade for each measurement that has a range. Where sex or age is unknown, the range spans them all.

    Values are graded as they are shown, rounded to the decimals in `QUANTITIES`.
    """
    ages = None if age_years is None else next(ages for ages, end in _AGE_GROUPS.items() if age_years < end)
    ranges = _ranges(sex, ages)
    return {
        key: _grade(key, round(value, QUANTITIES[key].decimals), ranges[key])
        for key, value in measurements.items()
        if key in ranges
    }


@cache
def _ranges(sex: Sex | None, ages: str | None) -> dict[Measure, Range]:
    """A scan doesn't state an ethnic group, so each range spans those that the table has."""
    table = read_table("cardiac_mri_healthy_hearts")
    rows = [row for row in table if sex in (row["sex"], None) and ages in (row["age"], None)]
    source = (
        f"Healthy {_PEOPLE[sex]} aged {(ages or '18+').replace('-', '–')}, in the Healthy Hearts Consortium "
        "2024 (doi:10.1016/j.jcmg.2024.01.009): 95% limits across ethnic groups, with the papillary muscles "
        "counted as blood"
    )
    ranges = {Measure.MAX_WALL: _WALL}
    for name, key in _NAMES_IN_TABLE.items():
        low = min(int(row["lower"]) for row in rows if row["measure"] == name)
        high = max(int(row["upper"]) for row in rows if row["measure"] == name)
        # One small group's limit is 39%, and what is serious can't be in range.
        if key in _EJECTION_FRACTIONS:
            low = max(low, SERIOUS_EF_PERCENT + 1)
        ranges[key] = Range(low=low, high=high, source=source)
    return ranges


def _grade(key: Measure, value: float, usual: Range) -> Grade:
    low, high = usual.low or -inf, usual.high or inf
    weak = key in _EJECTION_FRACTIONS and value <= SERIOUS_EF_PERCENT
    serious = weak or (key == Measure.MAX_WALL and value >= SERIOUS_WALL_MM)
    clear = (
        value < low - _CLEARLY_BELOW.get(key, inf)
        or value > high + _CLEARLY_ABOVE.get(key, inf)
        or (key == Measure.LV_EF and value < _CLEARLY_WEAK_LV_PERCENT)
    )
    return Grade(
        level="low" if value < low else "high" if value > high else "normal",
        range=usual,
        clearly_abnormal=clear or serious,
        serious=serious,
        mildly_reduced=key == Measure.LV_EF and SERIOUS_EF_PERCENT < value < PRESERVED_LV_EF_PERCENT,
    )
