"""A file's history in the site's own terms: home readings, medicines, and the values that are neither."""

from dataclasses import dataclass, field
from datetime import date, datetime, time

from django.utils import timezone
from pydantic import ValidationError

from ml.inputs.catalogue import INPUTS
from ml.plan.facts import BLOOD_PRESSURE
from ml.readers.dates import Precision, When
from ml.readers.health_records import history as read
from ml.readers.health_records.history import History, LeftOut, Reason
from predictions.diary.result import NewReading
from predictions.medicines.result import LONGEST_TEXT, Medicine
from predictions.models import ImportedValue

IN_THE_DIARY = ("pulse", "weight_kg")  # if they were taken at home
MOST_MEDICINES = 200
TO_THE_DAY = (Precision.DAY, Precision.TIME)


@dataclass
class Additions:
    """Nothing in it is saved yet."""

    home_readings: list[NewReading] = field(default_factory=list)
    with_no_time: set[NewReading] = field(default_factory=set)  # those of them whose time we made up
    values: list[ImportedValue] = field(default_factory=list)
    medicines: list[Medicine] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.home_readings) + len(self.values) + len(self.medicines)


class Conversion:
    """A time in no stated zone is taken to be in the current one, which must be the patient's."""

    def __init__(self, history: History) -> None:
        self.additions = Additions()
        self._left_out = {(each.reason, each.name, each.what): each for each in history.left_out}
        self._zone, self._now = timezone.get_current_timezone(), timezone.now()
        self._born = history.person.born or date.min
        self._not_pregnant_at = [
            each.when.order for each in history.readings if (each.name, each.value) == ("pregnant", "no")
        ]
        for pressure in history.pressures:
            self._add_pressure(pressure)
        for reading in history.readings:
            self._add_reading(reading)
        for condition in history.conditions:
            self._add_value(condition.name, condition.since, choice="yes")
        self._add_medicines(history)

    @property
    def left_out(self) -> tuple[LeftOut, ...]:
        """With what the file's reader left out."""
        return tuple(self._left_out.values())

    def _add_pressure(self, pressure: read.PressureReading) -> None:
        top, bottom, when = pressure.systolic_bp, pressure.diastolic_bp, pressure.when
        if pressure.at_home and not pressure.is_average:
            self._add_to_diary(when, systolic_bp=top, diastolic_bp=bottom, pulse=pressure.pulse)
            return
        how = {"is_average": pressure.is_average, "at_home": pressure.at_home}
        self._add_value(BLOOD_PRESSURE, when, number=top, diastolic=bottom, **how)
        if pressure.pulse:
            self._add_value("pulse", when, number=pressure.pulse)

    def _add_reading(self, reading: read.Reading) -> None:
        name, value, when = reading.name, reading.value, reading.when
        if (name, value) == ("pregnant", "no"):  # so a file never undoes a yes that the person gave
            self._leave_out(Reason.NOT_FROM_A_FILE, name, when)
        elif name == "pregnant" and any(at > when.order for at in self._not_pregnant_at):
            self._leave_out(Reason.ENDED, name, when)
        elif isinstance(value, str):
            self._add_value(name, when, choice=value)
        elif reading.at_home and name in IN_THE_DIARY:
            self._add_to_diary(when, reading.unit if name == "weight_kg" else "kg", **{name: value})
        else:
            self._add_value(name, when, number=value, unit=reading.unit)

    def _add_value(self, name: str, when: When | None, **fields: object) -> None:
        if when and when.precision in TO_THE_DAY and when.at.date() < self._born:  # 1970 stands for no date
            self._leave_out(Reason.NO_DATE, "systolic_bp" if name == BLOOD_PRESSURE else name)
            return
        at, precision = (self._aware(when.at), when.precision) if when else (self._now, "")
        self.additions.values.append(ImportedValue(name=name, at=at, precision=precision, **fields))

    def _add_to_diary(self, when: When, weight_unit: str = "kg", **numbers: float | None) -> None:
        taken_at = self._aware(when.at)
        if when.precision is Precision.DAY:  # at noon, which is neither a morning nor an evening
            taken_at = self._aware(datetime.combine(when.at, time(12)))
            taken_at = min(taken_at, max(self._aware(when.at), self._now.astimezone(self._zone)))
        try:
            reading = NewReading.model_validate({"taken_at": taken_at, "weight_unit": weight_unit, **numbers})
        except ValidationError:  # the reader has checked its numbers
            reading = None
        if reading and when.precision in TO_THE_DAY:
            self.additions.home_readings.append(reading)
            if when.precision is Precision.DAY:
                self.additions.with_no_time.add(reading)
        else:
            self._leave_out(Reason.NO_DATE, next(iter(numbers)), when)

    def _add_medicines(self, history: History) -> None:
        """Those still taken come first, and then the newest, in case there are too many."""
        stated_at = self._newest_moment(history)
        medicines = filter(None, (self._medicine(each, stated_at) for each in history.medicines))
        by_need = sorted(medicines, key=lambda each: (not each.is_stopped, each.started_on or date.min))[::-1]
        courses: dict[object, Medicine] = {}
        for medicine in by_need:
            if medicine.identity in courses:
                self._leave_out(Reason.REPEATED)
            elif len(courses) == MOST_MEDICINES:
                self._leave_out(Reason.TOO_MANY_MEDICINES)
            else:
                courses[medicine.identity] = medicine
        self.additions.medicines = list(courses.values())

    def _medicine(self, listed: read.Medicine, stated_at: datetime | None) -> Medicine | None:
        """One with no status and no end counts as taken: that is how many portals list current medicines."""
        try:
            return Medicine(
                name=listed.name[:LONGEST_TEXT],
                dose=listed.dose[:LONGEST_TEXT],
                started_on=listed.started.at.date() if listed.started else None,
                stopped_on=listed.stopped.at.date() if listed.stopped else None,
                is_stopped=listed.is_taken is False,
                stated_at=stated_at,
            )
        except ValidationError:
            self._leave_out(Reason.NO_DATE, what=listed.name)
            return None

    def _newest_moment(self, history: History) -> datetime | None:
        """The file's list of medicines is known to be true only as of then, so a later answer outranks it."""
        moments = [
            *(each.when for each in history.readings[-1:]),
            *(each.when for each in history.pressures[-1:]),
            *(each.since for each in history.conditions),
            *(when for each in history.medicines for when in (each.started, each.stopped)),
        ]
        newest = max((self._aware(when.at) for when in moments if when), default=None)
        return newest and min(newest, self._now)

    def _aware(self, at: datetime) -> datetime:
        return at if at.tzinfo else at.replace(tzinfo=self._zone)

    def _leave_out(self, reason: Reason, name: str = "", when: When | None = None, what: str = "") -> None:
        what = INPUTS[name].label if name else what
        before = self._left_out.get((reason, name, what))
        days = filter(None, (before.latest if before else None, when.at.date() if when else None))
        self._left_out[reason, name, what] = LeftOut(
            reason=reason,
            name=name,
            what=what,
            count=before.count + 1 if before else 1,
            latest=max(days, default=None),
        )
