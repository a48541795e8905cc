"""The day of an imported value, which must not depend on where the patient lives now."""

from datetime import date, datetime, timedelta, tzinfo

from django.utils import timezone

from ml.readers.dates import Precision
from predictions.exchange.imports.result import Day
from predictions.models import ImportedValue

HALF_A_DAY = timedelta(hours=12)


def stated_day(at: datetime, precision: str, zone: tzinfo | None = None) -> date:
    """A date with no time is kept as the patient's midnight. After a move, that is the nearest one."""
    is_midnight = precision and precision != Precision.TIME
    return timezone.localdate(at + HALF_A_DAY if is_midnight else at, zone)


def day_of(value: ImportedValue) -> Day:
    return Day(on=stated_day(value.at, value.precision), precision=value.precision)
