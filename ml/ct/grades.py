"""What the scores mean: the CAC-DRS category (Hecht et al. 2018), and the valve against its thresholds."""

from bisect import bisect_right
from collections.abc import Collection, Mapping
from typing import Literal, TypeVar

from pydantic import Field

from ml.band import Band
from ml.ct.agatston import ARTERIES, VALVE, Artery, Score, Site
from ml.stored import Stored

Sex = Literal["male", "female"]
Caveat = Literal["short", "grainy", "dye"]  # why a scan's scores may be wrong

CATEGORY_FROM = (1, 100, 300)  # A1, A2, A3
SEVERE_VALVE_FROM: dict[Sex, int] = {"female": 1200, "male": 2000}


class CoronaryScore(Stored):
    arteries: dict[Artery, Score]
    agatston: int
    volume_mm3: float
    category: str  # CAC-DRS, such as A2/N1
    level: int  # the number after its A
    band: Band | None


class ValveScore(Stored):
    agatston: int
    volume_mm3: float
    thresholds: dict[Sex, int]  # of severe stenosis; both, where the sex is unknown
    standing: Literal["below", "between", "above"]
    band: Band | None


class CalciumScores(Stored):
    """A part that the clinician did not assess is None, since having no marks is then no score of zero."""

    coronary: CoronaryScore | None
    valve: ValveScore | None
    band: Band | None  # None, here and in a part, for a score of "at least 0"
    at_least: bool = Field(default=False, exclude_if=lambda at_least: not at_least)


Banded = TypeVar("Banded", CoronaryScore, ValveScore, CalciumScores)


def graded(scores: Mapping[Site, Score], sex: Sex | None, *, arteries: bool, valve: bool) -> CalciumScores:
    of_arteries = _coronary({name: scores[name] for name in ARTERIES}) if arteries else None
    of_valve = _valve(scores[VALVE], sex) if valve else None
    band = max(part.band for part in (of_arteries, of_valve) if part and part.band is not None)
    return CalciumScores(coronary=of_arteries, valve=of_valve, band=band)


def allowing_for(scores: CalciumScores, caveats: Collection[Caveat]) -> CalciumScores:
    """A scan that may miss part of the heart gives lower bounds, and finding nothing there is no low band."""
    if "short" not in caveats:
        return scores
    coronary, valve = scores.coronary and _not_low(scores.coronary), scores.valve and _not_low(scores.valve)
    return _not_low(scores).model_copy(update={"coronary": coronary, "valve": valve, "at_least": True})


def _not_low(score: Banded) -> Banded:
    return score.model_copy(update={"band": None}) if score.band == Band.LOW else score


def rounded(score: float) -> int:
    """Graded as it is shown, and any calcium at all is more than none."""
    return max(int(score + 0.5), int(score > 0))


def _coronary(arteries: dict[Artery, Score]) -> CoronaryScore:
    total = rounded(sum(score.agatston for score in arteries.values()))
    level = bisect_right(CATEGORY_FROM, total)
    affected = sum(score.agatston > 0 for score in arteries.values())
    return CoronaryScore(
        arteries=arteries,
        agatston=total,
        volume_mm3=sum(score.volume_mm3 for score in arteries.values()),
        category=f"A{level}/N{affected}" if level else "A0",
        level=level,
        band=Band(level),
    )


def _valve(score: Score, sex: Sex | None) -> ValveScore:
    total = rounded(score.agatston)
    thresholds = {sex: SEVERE_VALVE_FROM[sex]} if sex else SEVERE_VALVE_FROM
    lowest, highest = min(thresholds.values()), max(thresholds.values())
    return ValveScore(
        agatston=total,
        volume_mm3=score.volume_mm3,
        thresholds=thresholds,
        standing="above" if total >= highest else "between" if total >= lowest else "below",
        band=Band(bisect_right((1, lowest / 2, lowest), total)),
    )
