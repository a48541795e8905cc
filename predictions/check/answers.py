"""What a form of declared inputs stores. The check and the work-up each have their own catalogue."""

from collections.abc import Mapping
from typing import ClassVar, NamedTuple, Self

from pydantic import model_validator

from ml.inputs.fields import Choice, Quantity
from ml.inputs.units import Unit
from ml.stored import Stored

FINEST_DECIMALS = 2


class EnteredQuantity(NamedTuple):
    """A quantity as the person gave it, so that it can be shown and offered again in their own unit."""

    text: str = ""
    unit: str = ""
    part: str = ""


def as_typed_in(unit: Unit, value: float) -> EnteredQuantity:
    """A value in the standard unit, as someone would write it in this one."""
    if unit.part:
        whole, part = divmod(round(unit.part.from_standard(value), 1), round(unit.scale / unit.part.scale))
        return EnteredQuantity(f"{whole:g}", unit.label, f"{part:g}")
    return EnteredQuantity(f"{round(unit.from_standard(value), FINEST_DECIMALS):g}", unit.label)


class FormAnswers(Stored):
    catalogue: ClassVar[Mapping[str, Quantity | Choice]]
    is_complete: ClassVar[bool] = True  # whether each required input has an answer

    answers: dict[str, float | str]  # by input: a quantity in its standard unit, or a choice's value
    typed: dict[str, EnteredQuantity]

    @model_validator(mode="after")
    def fits_the_catalogue(self) -> Self:
        for name, answer in self.answers.items():
            if not _is_answer_to(self.catalogue.get(name), answer):
                raise ValueError(f"{name} has an answer that its form could not have given.")
        for name, declared in self.catalogue.items():
            if declared.required and self.is_complete and name not in self.answers:
                raise ValueError(f"{name} needs an answer.")
        return self

    def quantity(self, name: str) -> float:
        return float(self.answers[name])

    def said_yes(self, name: str) -> bool:
        return self.answers.get(name) == "yes"

    def unit_of(self, declared: Quantity) -> Unit:
        """The one that the person chose."""
        entered = self.typed.get(declared.name, EnteredQuantity())
        return declared.unit_named(entered.unit) or declared.units[0]

    def agrees_with(self, other: "FormAnswers", name: str) -> bool:
        """The same answer, as nearly as each unit is quoted: 176 lb agrees with 80 kg."""
        declared = self.catalogue[name]
        if isinstance(declared, Choice) or name not in self.answers or name not in other.answers:
            return self.answers.get(name) == other.answers.get(name)
        own_unit, other_unit = self.unit_of(declared), other.unit_of(declared)
        if own_unit == other_unit and not own_unit.part:
            step = own_unit.scale / 10**FINEST_DECIMALS
        else:
            step = max(own_unit.step, other_unit.step)
        return abs(self.quantity(name) - other.quantity(name)) <= step / 2 + 1e-9


def _is_answer_to(declared: Quantity | Choice | None, answer: float | str) -> bool:
    if isinstance(declared, Choice):
        return answer in declared.options
    return declared is not None and isinstance(answer, float)
