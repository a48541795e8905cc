"""Measurements in the units in which the person gave them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

from django.utils.translation import gettext as _

from accounts.wording import local_figures
from ml.inputs.catalogue import CHOICES, QUANTITIES
from ml.inputs.units import Unit
from ml.plan.facts import BLOOD_PRESSURE, BloodPressure, Value

# One that was worked out, or never given, takes the unit of its fellow.
FELLOWS = {"ldl": "total_cholesterol"}


@dataclass(frozen=True)
class Units:
    typed: dict[str, str]  # by the name of the fact

    @classmethod
    def latest_of(cls, named_units: Iterable[tuple[str, str]]) -> "Units":
        """Given oldest first."""
        return cls({name: unit for name, unit in named_units if unit})

    def of(self, name: str) -> Unit:
        declared = QUANTITIES["systolic_bp" if name == BLOOD_PRESSURE else name]
        typed = self.typed.get(name) or self.typed.get(FELLOWS.get(name, ""))
        return (declared.unit_named(typed) if typed else None) or declared.units[0]

    def decimal_of(self, name: str) -> Unit:
        """Pounds, for someone who gives stones and pounds."""
        return self.of(name).part or self.of(name)

    def written(self, name: str, value: Value) -> str:
        """With its unit; empty if it is not known."""
        if value is None:
            return ""
        if isinstance(value, str):
            return _(CHOICES[name].options[value])
        unit = self.of(name)
        if isinstance(value, BloodPressure):
            return _with_unit("/".join("–" if each is None else f"{each:.0f}" for each in value), unit)
        if unit.part:
            whole, rest = divmod(round(unit.part.from_standard(value)), round(unit.scale / unit.part.scale))
            return f"{_with_unit(str(whole), unit)} {_with_unit(str(rest), unit.part)}"
        number, decimals = unit.from_standard(value), unit.decimals
        if _is_round(number, decimals + 1) and not _is_round(number, decimals):
            decimals += 1  # as it was typed
        return _with_unit(f"{number:.{decimals}f}", unit)

    def difference(self, name: str, amount: float | BloodPressure) -> str:
        if isinstance(amount, BloodPressure):
            return self.written(name, amount)
        unit = self.decimal_of(name)
        return _with_unit(f"{abs(amount) / unit.scale:.{unit.decimals}f}", unit)


def _is_round(number: float, decimals: int) -> bool:
    return math.isclose(number, round(number, decimals))


def _with_unit(number: str, unit: Unit) -> str:
    return local_figures(f"{number}%") if unit.label == "%" else f"{local_figures(number)} {_(unit.label)}"
