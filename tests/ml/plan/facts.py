"""Short ways to write a history."""

from datetime import UTC, date, datetime, time, timedelta

from ml.guidelines.scores import FAMILIES
from ml.plan import build
from ml.plan.facts import Fact, Standing, fact_values
from ml.wording import render
from tests.people import WITH_LABS

TODAY = date(2027, 3, 1)
HEALTHY = WITH_LABS | {
    "age": 42,
    "sex": "female",
    "country": "US",
    "height_cm": 168,
    "weight_kg": 61,
    "systolic_bp": 114,
    "diastolic_bp": 72,
    "total_cholesterol": 175,
    "hdl": 60,
}


def ago(days, hour=9):
    return datetime.combine(TODAY - timedelta(days), time(hour), UTC)


def record(record_id, values, days_ago=0, *, hour=9, entered=None, standing=Standing.REPORTED):
    at = ago(days_ago, hour)
    entered_at = at if entered is None else ago(entered, 23)
    return [
        Fact(name, value, at, entered_at, record_id, standing) for name, value in fact_values(values).items()
    ]


def check(days_ago=0, record_id="check", **changes):
    return record(record_id, HEALTHY | changes, days_ago)


def plan(*records, closed=None):
    return build.plan([fact for facts in records for fact in facts], TODAY, offered=FAMILIES, closed=closed)


def plan_of(**changes):
    return build.plan_for_answers(HEALTHY | changes, TODAY, offered=FAMILIES)


def said(*parts):
    return " ".join(render(part.text) for part in parts)


def target(made, key):
    return next(each for each in made.targets if each.key == key)
