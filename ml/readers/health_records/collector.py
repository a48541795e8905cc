"""Builds a History from what a reader finds. Every format's values are checked, paired and counted here."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable
from datetime import date, datetime, timedelta
from typing import NamedTuple, TypeVar

from ml.inputs.catalogue import INPUTS, QUANTITIES
from ml.inputs.units import Unit
from ml.readers.dates import Precision, When
from ml.readers.health_records import limits
from ml.readers.health_records.history import (
    Condition,
    History,
    LeftOut,
    Medicine,
    Person,
    PressureReading,
    Reading,
    Reason,
)
from ml.refusal import Refusal
from ml.wording import excerpt, sentences, storable
from ml.wording import gettext_noop as _

PRESSURES = ("systolic_bp", "diastolic_bp")
FIRST_YEAR = 1901  # systems write 1900 for a date that they lack
WIDEST_ZONE = timedelta(days=1)
LONGEST_PREGNANCY = timedelta(weeks=43)
MORE_THAN_ONE_PERSON = sentences(
    _("This file is about more than one person."), _("Export only your own record.")
)
Entry = TypeVar("Entry", Reading, PressureReading, Medicine)


class Sitting(NamedTuple):
    """Numbers that share one were taken together, and so make one blood pressure."""

    when: When | None
    group: Hashable = None  # the row or panel, where the file has one
    at_home: bool = False
    is_average: bool = False


class Collector:
    def __init__(self, now: datetime) -> None:
        self.now = now
        self.has_missing_pages = False
        self._person = Person()
        self._readings: list[Reading] = []
        self._sittings: dict[Sitting, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
        self._conditions: dict[str, Condition] = {}
        self._medicines: list[Medicine] = []
        self._left_out: Counter[tuple[Reason, str, str]] = Counter()
        self._latest: dict[tuple[Reason, str, str], date] = {}
        self._entries = 0

    def possible(self, when: When | None) -> When | None:
        return when if when and when.at.year >= FIRST_YEAR and when.order < self.now + WIDEST_ZONE else None

    def person(self, name: str, born: When | None, sex: str | None) -> None:
        """A file may describe its person more than once. What it says first stands."""
        known = self._person
        born = self.possible(born)
        day = born.at.date() if born and born.precision in (Precision.DAY, Precision.TIME) else None
        if day and known.born and day != known.born:
            raise Refusal(MORE_THAN_ONE_PERSON)
        self._person = Person(name=known.name or excerpt(name), born=known.born or day, sex=known.sex or sex)

    def quantity(self, name: str, number: float, unit: Unit | None, sitting: Sitting) -> None:
        declared, when = QUANTITIES[name], self.possible(sitting.when)
        if when is None:
            self.leave_out(Reason.NO_DATE, name=name)
        elif unit is None:
            self.leave_out(Reason.UNKNOWN_UNIT, name=name, when=when)
        elif not declared.low <= (value := round(unit.to_standard(number), 6)) <= declared.high:
            self.leave_out(Reason.IMPOSSIBLE, name=name, when=when)
        elif name in (*PRESSURES, "pulse"):
            self._count()
            self._sittings[sitting][name].append(value)
        else:
            self._count()
            shown = unit if unit in declared.units else declared.units[0]
            self._readings.append(
                Reading(name=name, value=value, unit=shown.label, when=when, at_home=sitting.at_home)
            )

    def choice(self, name: str, option: str, when: When | None) -> None:
        if not (when := self.possible(when)):
            self.leave_out(Reason.NO_DATE, name=name)
        elif (name, option) == ("pregnant", "yes") and when.order < self.now - LONGEST_PREGNANCY:
            self.leave_out(Reason.ENDED, name=name, when=when)
        else:
            self._count()
            self._readings.append(Reading(name=name, value=option, when=when))

    def condition(self, name: str, since: When | None, as_written: str) -> None:
        since, known = self.possible(since), self._conditions.get(name)
        if not known or (since and (not known.since or since.order < known.since.order)):
            self._conditions[name] = Condition(name=name, since=since, as_written=excerpt(as_written))

    def medicine(
        self, name: str, dose: str, start: When | None, end: When | None, is_taken: bool | None
    ) -> None:
        if not name.strip():
            self.leave_out(Reason.NO_NAME)
            return
        self._count()
        stopped = self.possible(end) if end and end.order <= self.now else None
        self._medicines.append(
            Medicine(
                name=storable(name.strip()[: limits.LONGEST_MEDICINE]),
                dose=storable(dose.strip()[: limits.LONGEST_MEDICINE]),
                started=self.possible(start),
                stopped=stopped,
                is_taken=False if stopped else is_taken,
            )
        )

    def leave_out(
        self, reason: Reason, what: str = "", *, name: str = "", when: When | None = None, count: int = 1
    ) -> None:
        key = (reason, name, INPUTS[name].label if name else excerpt(what))
        if not name and key not in self._left_out and len(self._left_out) >= limits.MAX_NAMED_LEFT_OUT:
            key = (reason, "", "")
        self._left_out[key] += count
        if when := self.possible(when):
            self._latest[key] = max(when.at.date(), self._latest.get(key, date.min))

    def finish(self) -> History:
        pressures = self._once(self._pressures())
        readings = self._once(self._with_one_egfr([*self._readings, *self._lone_pulses()]))
        medicines = self._once(self._medicines)
        left_out = [
            LeftOut(reason=key[0], name=key[1], what=key[2], count=count, latest=self._latest.get(key))
            for key, count in self._left_out.most_common()
        ]
        return History(
            person=self._person,
            readings=tuple(sorted(readings, key=lambda each: each.when.order)),
            pressures=tuple(sorted(pressures, key=lambda each: each.when.order)),
            conditions=tuple(self._conditions.values()),
            medicines=tuple(medicines),
            left_out=tuple(sorted(left_out, key=lambda each: not each.name)),
            has_missing_pages=self.has_missing_pages,
        )

    def _count(self) -> None:
        self._entries += 1
        limits.check_count(self._entries)

    def _pressures(self) -> Iterable[PressureReading]:
        for sitting, numbers in self._sittings.items():
            tops, bottoms = (numbers[name] for name in PRESSURES)
            if not (sitting.when and (tops or bottoms)):
                continue
            if len(set(tops)) != 1 or len(set(bottoms)) != 1:
                for name in filter(numbers.get, PRESSURES):
                    self.leave_out(Reason.UNPAIRED, name=name, when=sitting.when, count=len(numbers[name]))
            elif tops[0] <= bottoms[0]:
                for name in PRESSURES:
                    self.leave_out(Reason.IMPOSSIBLE, name=name, when=sitting.when)
            else:
                yield PressureReading(
                    systolic_bp=tops[0],
                    diastolic_bp=bottoms[0],
                    pulse=self._take_pulse(sitting),
                    when=sitting.when,
                    at_home=sitting.at_home,
                    is_average=sitting.is_average,
                )

    def _take_pulse(self, sitting: Sitting) -> float | None:
        """From the same row or panel, or else the only one that stands alone at the very same time."""
        places = [sitting]
        if sitting.when and sitting.when.precision is Precision.TIME and not sitting.is_average:
            places.append(sitting._replace(group=None))
        for place in places:
            if len(set(self._sittings.get(place, {}).get("pulse", ()))) == 1:
                return self._sittings[place].pop("pulse")[0]
        return None

    def _lone_pulses(self) -> Iterable[Reading]:
        unit = QUANTITIES["pulse"].units[0].label
        for sitting, numbers in self._sittings.items():
            if sitting.when:
                for value in numbers["pulse"]:
                    yield Reading(
                        name="pulse", value=value, unit=unit, when=sitting.when, at_home=sitting.at_home
                    )

    def _with_one_egfr(self, readings: list[Reading]) -> Iterable[Reading]:
        """Older reports give one with a factor for race and one without, which is the lower."""
        by_time = defaultdict(list)
        for each in readings:
            if each.name == "egfr":
                by_time[each.when].append(each.value)
        lowest = {when: min(values) for when, values in by_time.items()}
        for each in readings:
            if each.name == "egfr" and each.value != lowest[each.when]:
                self.leave_out(Reason.OTHER_FORMULA, name=each.name, when=each.when)
            else:
                yield each

    def _once(self, entries: Iterable[Entry]) -> list[Entry]:
        counts = Counter(entries)
        if repeats := counts.total() - len(counts):
            self.leave_out(Reason.REPEATED, count=repeats)
        return list(counts)
