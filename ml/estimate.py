"""A number for each person, together with every reason to withhold or qualify it."""

import functools
import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np
from pydantic import Field

from ml.inputs.catalogue import INPUTS, QUANTITIES
from ml.inputs.people import People
from ml.inputs.units import Unit
from ml.stored import Stored
from ml.wording import Message, gettext_noop, message

Remarks = tuple[tuple[np.ndarray, Message], ...]  # each with a mask of the people to whom it applies


class PersonEstimate(Stored):
    """One person's value with its notes, or else why there is none and which answers would give one."""

    value: float | None
    remarks: list[Message]
    needs: list[str] = Field(default_factory=list, exclude_if=lambda needs: not needs)


@dataclass(frozen=True)
class Limits:
    """Each method returns a copy with one more limit, so related scores can share the ones before."""

    people: People
    exclusions: Remarks = ()
    notes: Remarks = ()
    missing: dict[str, np.ndarray] = field(default_factory=dict)

    def unless(self, who: np.ndarray, why: str, **values: str) -> "Limits":
        exclusions = (*self.exclusions, (who, message(why, **values)))
        return Limits(self.people, exclusions, self.notes, self.missing)

    def noting(self, who: np.ndarray, what: str, **values: str) -> "Limits":
        notes = (*self.notes, (who, message(what, **values)))
        return Limits(self.people, self.exclusions, notes, self.missing)

    def needing(self, *names: str, among: Any = True) -> "Limits":
        missing = self.missing | {name: np.isnan(self.people[name]) & among for name in names}
        return Limits(self.people, self.exclusions, self.notes, missing)

    def aged(self, low: int, high: int) -> "Limits":
        years = np.floor(self.people["age"])
        why = gettext_noop("This score is only for ages %(low)s to %(high)s.")
        return self.unless((years < low) | (years > high), why, low=str(low), high=str(high))

    def within(
        self, name: str, low: float, high: float, *, among: Any = True, also: tuple[float, ...] = ()
    ) -> "Limits":
        """`also` holds the limits as they are published in a second unit, which round a little wider."""
        values = self.people[name]
        outside = (values < low) | (values > high)
        if np.count_nonzero(outside):
            for limit in also:
                outside &= np.abs(values - limit) > 1e-6
        why = gettext_noop("%(label)s is outside the range that this score covers: %(range)s.")
        return self.unless(
            outside & among, why, label=INPUTS[name].label, range=describe_range(name, low, high)
        )

    @functools.cached_property
    def applies(self) -> np.ndarray:
        masks = [who for who, _ in self.exclusions] + list(self.missing.values())
        return ~np.logical_or.reduce(masks)

    def on(self, values: np.ndarray) -> "Estimate":
        return Estimate(np.where(self.applies, values, np.nan), self)


@dataclass(frozen=True)
class Estimate:
    values: np.ndarray  # NaN where withheld
    limits: Limits

    def masks(self) -> list[np.ndarray]:
        """People who agree on all of these get the same remarks."""
        return [who for who, _ in self.limits.exclusions + self.limits.notes] + list(
            self.limits.missing.values()
        )

    def for_person(self, row: int) -> PersonEstimate:
        if not math.isnan(self.values[row]):
            return PersonEstimate(value=self.values[row], remarks=_for(self.limits.notes, row))
        if exclusions := _for(self.limits.exclusions, row):
            return PersonEstimate(value=None, remarks=exclusions)
        needs = [name for name, who in self.limits.missing.items() if who[row]]
        why = message(gettext_noop("It needs: %(inputs)s."), inputs=[INPUTS[name].label for name in needs])
        return PersonEstimate(value=None, remarks=[why], needs=needs)


def _for(remarks: Remarks, row: int) -> list[Message]:
    return [remark for who, remark in remarks if who[row]]


@functools.cache
def describe_range(name: str, low: float, high: float) -> str:
    standard, *others = QUANTITIES[name].units
    second = [f" ({_rounded(unit, low)}–{_rounded(unit, high)} {unit.label})" for unit in others]
    return f"{low:g}–{high:g} {standard.label}{''.join(second[:1])}"


def _rounded(unit: Unit, value: float) -> str:
    return f"{round(unit.from_standard(value), unit.decimals + 1):g}"
