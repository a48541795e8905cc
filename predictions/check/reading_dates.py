"""Keeps time straight from one check to the next: an old reading stays old, and age moves on."""

from collections.abc import Container
from datetime import date, timedelta

from predictions.check.answers import FormAnswers
from predictions.check.layout import MEASURED_TOGETHER, READINGS, WORKED_OUT_FROM
from predictions.check.result import DAYS_A_YEAR, DatedAnswers


def left_alone(now: FormAnswers, earlier: DatedAnswers, ticked: Container[str]) -> list[str]:
    """The readings that stand as in the earlier answers, and are not marked as measured again."""
    kept = []
    for reading in READINGS:
        given = [name for name in reading if name in now.answers]
        same = [name for name in given if name in earlier.dated and now.agrees_with(earlier, name)]
        has_new_partner = reading in MEASURED_TOGETHER and same != given
        if not has_new_partner and again_box(reading) not in ticked:
            kept += same
    return kept


def outdated(answers: Container[str], kept: dict[str, date]) -> list[str]:
    """Of the readings that were left alone, those that can be worked out from newer ones."""
    return [
        name
        for name, sources in WORKED_OUT_FROM.items()
        if name in kept and all(each in answers and kept.get(each, date.max) > kept[name] for each in sources)
    ]


def again_box(reading: tuple[str, ...]) -> str:
    return f"{reading[0]}_again"


def born_by(age: float, day: date, earlier: DatedAnswers | None) -> date:
    """The earlier date stays for as long as it gives this age, or frequent checks would stop the clock."""
    if earlier and earlier.age_on(day) == age:
        return earlier.born_by
    return day - timedelta(days=age * DAYS_A_YEAR + 1)
