"""Keeps time straight from one check to the next: an old reading stays old, and age moves on."""

import math
from collections.abc import Container, Mapping
from datetime import date, timedelta

from predictions.check.layout import READINGS
from predictions.check.result import DAYS_A_YEAR, DatedAnswers


def left_alone(
    answers: Mapping[str, float | str], earlier: DatedAnswers, ticked: Container[str]
) -> list[str]:
    """The readings that stand as in the earlier answers, and are not marked as measured again."""
    return [
        name
        for reading in READINGS
        for name in reading
        if name in answers
        and name in earlier.answers
        and math.isclose(float(answers[name]), earlier.quantity(name))
        and again_box(reading) not in ticked
    ]


def again_box(reading: tuple[str, ...]) -> str:
    return f"{reading[0]}_again"


def born_by(age: float, day: date, earlier: DatedAnswers | None) -> date:
    """The earlier date stays for as long as it gives this age, or frequent checks would stop the clock."""
    if earlier and earlier.age_on(day) == age:
        return earlier.born_by
    return day - timedelta(days=age * DAYS_A_YEAR + 1)
