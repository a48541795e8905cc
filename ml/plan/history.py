"""Which facts stand: today, and on each earlier day when something was entered."""

from collections.abc import Iterable, Sequence
from datetime import date, datetime
from operator import attrgetter

import numpy as np

from ml.inputs.catalogue import CHOICES, QUANTITIES
from ml.inputs.home import HOME_PRESSURE, HOME_PULSE
from ml.inputs.people import COLUMNS, DERIVED_FROM, People, encode
from ml.plan.facts import Fact, Standing, Value
from ml.plan.lower_bounds import with_lower_bounds
from ml.plan.pacing import without_what_pacing_voids
from ml.plan.strips import with_strips_weighed
from ml.plan.valves import with_worst_valve

DAYS_A_YEAR = 365.25
MOST_DAYS = 400  # no deadline is longer, so a step that was raised before these is overdue whenever it was
NO_FACT = -1

FIBRILLATION_SEEN = ("ecg_atrial_fibrillation", "strip_atrial_fibrillation")
# These come and go, so a newer test that misses one does not erase it.
LASTING = (
    *FIBRILLATION_SEEN,
    "ecg_atrial_flutter",
    "ecg_infarction",
    "ecg_st_elevation",
    "ecg_dangerous_rhythm",
)
# A given value gives way to one that can be worked out from newer measurements.
OUTDATED_BY = {"bmi": ("weight_kg",), "egfr": ("creatinine",), "ldl": ("total_cholesterol", "triglycerides")}
# So does a single reading at home, to a later one in a clinic.
OUTDATED_BY |= dict.fromkeys(HOME_PRESSURE, ("systolic_bp",)) | {HOME_PULSE: ("pulse",)}
REPEATED = {*CHOICES, "height_cm"}  # every check states them again
GROWING_YEARLY = ("age", "years_since_first_event")
PREGNANCY_DAYS = 365  # nine months, and the three after the birth


class History:
    """A row for each day, the last being today. Looking back shows since when a step has been called for."""

    def __init__(self, facts: Iterable[Fact], today: date) -> None:
        counting = without_what_pacing_voids(_counting(facts))
        self._facts = list(with_worst_valve(with_lower_bounds(with_strips_weighed(counting))))
        # Each ends in an entry for NO_FACT.
        self._measured_on = np.array([*(fact.at.toordinal() for fact in self._facts), 0])
        self._entered_on = np.array([*(fact.entered_at.toordinal() for fact in self._facts), 0])
        self._entered_on = self._entered_on.clip(max=today.toordinal())

        indices, columns, values = _statements(self._facts)
        self.days = self._eventful_days(today)
        winners = self._winners(indices[:-1], columns[:-1], values[:-1])
        self._standing = np.where(np.isnan(values[winners]), NO_FACT, indices[winners])  # by day and column
        self._set_aside_outdated()
        self.people = self._as_people(np.where(self._standing == NO_FACT, np.nan, values[winners]))

    def behind(self, names: Iterable[str]) -> list[Fact]:
        """Today's facts that give these entries, directly or through a derived value, newest first."""
        indices = set(self._standing[-1, self._columns(names)].tolist()) - {NO_FACT}
        return [self._facts[index] for index in sorted(indices, reverse=True)]

    def has_news(self, names: Sequence[str], since: datetime) -> np.ndarray:
        """For each day, whether a fact behind these entries was entered after the given moment.

        Where the first is a measurement, an answer that each check merely repeats is no news of it.
        """
        standing = self._standing[:, self._columns(names)]
        indices = set(standing.ravel().tolist()) - {NO_FACT}
        news = [index for index in indices if self._facts[index].entered_at > since]
        if news and names[0] in QUANTITIES:
            said = {
                fact.name: fact.value
                for fact in self._facts
                if fact.name in REPEATED and fact.entered_at <= since
            }
            news = [index for index in news if said.get(self._facts[index].name) != self._facts[index].value]
        return np.isin(standing, news).sum(axis=1) > 0

    def age_on_entry(self, name: str) -> np.ndarray:
        """For each day, how many days old the fact that then stood had been when it was entered."""
        return (self._entered_on - self._measured_on)[self._standing[:, COLUMNS[name]]]

    def age_today(self, name: str) -> int:
        return int(self.days[-1] - self._measured_on[self._standing[-1, COLUMNS[name]]])

    def _columns(self, names: Iterable[str]) -> list[int]:
        def sources(name: str) -> Iterable[str]:
            is_derived = self._standing[-1, COLUMNS[name]] == NO_FACT and not np.isnan(self.people[name][-1])
            return DERIVED_FROM.get(name, (name,)) if is_derived else (name,)

        return [COLUMNS[source] for name in names for source in sources(name)]

    def _eventful_days(self, today: date) -> np.ndarray:
        """A birthday can raise a step, as an entry can."""
        aged_on = [fact.at.toordinal() for fact in self._facts if fact.name == "age"][-1:]
        birthdays = [np.ceil(np.arange(day, today.toordinal(), DAYS_A_YEAR)[1:]) for day in aged_on]
        days = np.concatenate([self._entered_on[:-1], *birthdays, [today.toordinal()]])
        return np.unique(days.astype(int))[-MOST_DAYS:]

    def _winners(self, indices: np.ndarray, columns: np.ndarray, values: np.ndarray) -> np.ndarray:
        """For each day and column, the statement that stands: the latest measured of those entered by then."""
        count = len(indices)
        lasts = np.isin(columns, [COLUMNS[name] for name in LASTING]) & (values > 0)
        ranks = np.full((len(self.days), len(COLUMNS)), NO_FACT)
        rows = np.searchsorted(self.days, self._entered_on[indices])
        np.maximum.at(ranks, (rows, columns), np.arange(count) + count * lasts)
        ranks = np.maximum.accumulate(ranks)
        return np.where(ranks >= count, ranks - count, ranks)

    def _set_aside_outdated(self) -> None:
        def measured_on(name: str) -> np.ndarray:
            return self._measured_on[self._standing[:, COLUMNS[name]]]

        for name, sources in OUTDATED_BY.items():
            is_outdated = np.minimum.reduce([measured_on(source) for source in sources]) > measured_on(name)
            self._standing[is_outdated, COLUMNS[name]] = NO_FACT
        self._standing[self.days - measured_on("pregnant") > PREGNANCY_DAYS, COLUMNS["pregnant"]] = NO_FACT

    def _as_people(self, values: np.ndarray) -> People:
        for name in GROWING_YEARLY:
            elapsed = self.days - self._measured_on[self._standing[:, COLUMNS[name]]]
            values[:, COLUMNS[name]] += elapsed.clip(0) // DAYS_A_YEAR
        return People.from_columns(dict(zip(COLUMNS, values.T, strict=True)), len(values))


def _statements(facts: list[Fact]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """What the facts say of the catalogue: each statement's fact, column and value, ending with NO_FACT's."""
    counts: list[int] = []
    flat: list[float] = []  # numpy reads this much faster than a list of thousands of tuples
    encoded: dict[tuple[str, Value], list[float]] = {}  # most facts repeat an earlier one
    for fact in facts:
        if (pairs := encoded.get((fact.name, fact.value))) is None:
            pairs = [each for name, value in fact.entries for each in (COLUMNS[name], encode(name, value))]
            encoded[fact.name, fact.value] = pairs
        flat += pairs
        counts.append(len(pairs) // 2)
    columns, values = np.array([*flat, 0, np.nan]).reshape(-1, 2).T
    return np.repeat([*range(len(facts)), NO_FACT], [*counts, 1]), columns.astype(int), values


def _counting(facts: Iterable[Fact]) -> list[Fact]:
    """Oldest first, without what a clinician has disputed or ruled out since."""
    counting = sorted(
        (fact for fact in facts if fact.standing != Standing.DISPUTED),
        key=attrgetter("at", "entered_at", "record_id", "name"),
    )
    ruled_out = [
        fact.at
        for fact in counting
        if fact.name == "atrial_fibrillation" and fact.value == "no" and fact.standing == Standing.CONFIRMED
    ]
    if not ruled_out:
        return counting
    return [fact for fact in counting if fact.name not in FIBRILLATION_SEEN or fact.at > ruled_out[-1]]
