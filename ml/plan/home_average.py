"""Blood pressure at home. One reading says little, so the plan judges their average."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from datetime import datetime
from itertools import groupby
from operator import attrgetter
from statistics import fmean
from typing import cast

from ml.inputs.home import HOME_AVERAGE
from ml.plan.facts import BLOOD_PRESSURE, HOME_READING, BloodPressure, Fact

DAYS_AVERAGED = 7
LEAST_DAYS, LEAST_READINGS = 3, 6
LONGEST_SPAN_DAYS = 90
MOST_READINGS = 400  # over three months of four a day, which is the longest deadline that they can set


def mean_pressure(pressures: Iterable[tuple[float, float]]) -> BloodPressure:
    """In whole numbers, so that it is judged as it is shown."""
    return BloodPressure(*(float(int(fmean(numbers) + 0.5)) for numbers in zip(*pressures, strict=True)))


def with_home_averages(facts: Sequence[Fact], closed_at: Iterable[datetime] = ()) -> list[Fact]:
    """Adds the average as it stood at the end of each day with readings.

    After a clinic reading or a closed step, it waits for enough new readings, so that one cannot overturn either.
    """
    readings = sorted(
        (fact for fact in facts if fact.name == HOME_READING), key=attrgetter("at", "record_id")
    )
    if not readings:
        return list(facts)
    quoted = {(fact.record_id, fact.at) for fact in facts if fact.name == HOME_AVERAGE}
    in_clinic = (
        fact.at for fact in facts if fact.name == BLOOD_PRESSURE and (fact.record_id, fact.at) not in quoted
    )
    settled_at = sorted([*in_clinic, *closed_at])
    averages: list[Fact] = []
    for window in _windows(readings):
        newest = window[-1]
        settled = settled_at[: bisect_right(settled_at, newest.at)][-1:]
        if _is_enough([fact for fact in window if all(fact.at > moment for moment in settled)]):
            pressure = mean_pressure(cast(tuple[float, float], fact.value) for fact in window)
            source = newest.at, max(fact.entered_at for fact in window), newest.record_id
            averages += [Fact(BLOOD_PRESSURE, pressure, *source), Fact(HOME_AVERAGE, "yes", *source)]
    return [*facts, *averages]


def _windows(readings: list[Fact]) -> Iterator[list[Fact]]:
    """For each day with readings, the week's. Where those are too few, those of the last seven days with any."""
    days = [(day, list(own)) for day, own in groupby(readings, lambda fact: fact.at.toordinal())]
    for index, (today, _own) in enumerate(days):
        latest = days[max(index + 1 - DAYS_AVERAGED, 0) : index + 1]
        week, longer = (
            [fact for day, own in latest if today - day < span for fact in own]
            for span in (DAYS_AVERAGED, LONGEST_SPAN_DAYS)
        )
        yield week if _is_enough(week) else longer


def _is_enough(readings: list[Fact]) -> bool:
    return len(readings) >= LEAST_READINGS and len({fact.at.toordinal() for fact in readings}) >= LEAST_DAYS
