"""The two kinds of input, and how each reads what a person typed."""

import functools
import math
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field

from ml.inputs.numbers import both_ways, is_ambiguous, leading, readings, without_spaced_thousands
from ml.inputs.units import CM, FEET, MMHG, Unit
from ml.wording import Message, gettext_noop, message, render

WITH_UNIT = re.compile(r"([\d.,]+) *([^\d., ].*)")
FEET_AND_INCHES = re.compile(r"(\d) *(?:['’]|ft) *(?:([\d.,]+) *(?:[\"”]|''|in)?)?")
METRES = re.compile(r"(\d(?:[.,]\d+)?) *(?:m|metros?|metres?|meters?)?", re.IGNORECASE)
BOTH_PRESSURES = re.compile(r"\s*\d+ */ *\d+\D*")


@functools.lru_cache(4096)
def plain(text: str) -> str:
    """Letters, digits and % alone, for comparing names however they are cased and spaced."""
    return re.sub(r"[^\w%]|_", "", unicodedata.normalize("NFKC", text).casefold())


def without_accents(text: str) -> str:
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))


class Invalid(ValueError):
    def __init__(self, problem: Message) -> None:
        super().__init__(render(problem))
        self.problem = problem


@dataclass(frozen=True, kw_only=True)
class Input:
    name: str
    label: str
    question: str = ""  # where the label alone would not do
    hint: str = ""
    required: bool = False
    loinc: tuple[str, ...] = ()  # we write the first, and read them all
    aliases: tuple[str, ...] = ()  # other headers that mean this column

    @functools.cached_property
    def headers(self) -> set[str]:
        return {plain(name) for name in (self.name, self.label, *self.aliases)}


@dataclass(frozen=True, kw_only=True)
class Quantity(Input):
    units: tuple[Unit, ...]  # the standard one first
    low: float  # beyond these, a value is a slip and not a measurement
    high: float
    whole: bool = False
    unit_must_be_named: bool = False  # where the range cannot tell the units apart, as with 180 lb and 180 kg

    def unit_named(self, text: str) -> Unit | None:
        wanted = plain(text)
        return next(
            (unit for unit in self.units if wanted in map(plain, (unit.label, unit.code, *unit.spellings))),
            None,
        )

    def read(self, text: str, unit: Unit, part: str = "") -> float:
        """The value in the standard unit. `part` is the inches that go with feet; a unit in the text wins."""
        text = without_spaced_thousands(text.strip())
        if FEET in self.units and (height := FEET_AND_INCHES.fullmatch(text)):
            text, unit, part = height[1], FEET, height[2] or part
        elif (spelt := WITH_UNIT.fullmatch(text)) and (named := self.unit_named(spelt[2])):
            text, unit = spelt[1], named
        if unit is CM:
            self._refuse_metres(text)
        numbers = self._readings(text)
        extra = self._part(unit, numbers[0], part)
        values = [unit.to_standard(number) + extra for number in numbers]
        possible = [value for value in values if self.low <= value <= self.high]
        if len(possible) > 1:
            raise self._in_two_ways(text)
        if not possible:
            problem = self.out_of_range(unit)
            if any(
                self.low <= other.to_standard(numbers[0]) <= self.high
                for other in self.units
                if not other.part
            ):
                text = gettext_noop(
                    "%(label)s must be between %(low)s and %(high)s %(unit)s. Check the unit."
                )
                problem = problem.model_copy(update={"text": text})
            raise Invalid(problem)
        if self.whole and not possible[0].is_integer():
            raise Invalid(message(gettext_noop("%(label)s must be a whole number."), label=self.label))
        return possible[0]

    def read_typed(self, text: str, unit: Unit, part: str = "") -> float:
        """For a lone answer, which has no column of others to show whether 1.200 is a decimal."""
        if unit is MMHG and BOTH_PRESSURES.fullmatch(text):
            problem = gettext_noop("%(label)s takes one number, not two. Put each number in its own box.")
            raise Invalid(message(problem, label=self.label))
        read = functools.partial(self.read, unit=unit, part=part)
        if may_mean_thousands(text, read):
            raise self._in_two_ways(leading(text))
        return read(text)

    def _in_two_ways(self, number: str) -> Invalid:
        thousands, decimal = both_ways(number)
        text = gettext_noop(
            "%(label)s could be read in two ways. Write it as %(thousands)s or as %(decimal)s."
        )
        return Invalid(message(text, label=self.label, thousands=thousands, decimal=decimal))

    def _refuse_metres(self, text: str) -> None:
        """They are not converted, since what was typed is kept and shown beside its box's unit."""
        metres = METRES.fullmatch(text)
        if metres and self.low <= (cm := 100 * float(metres[1].replace(",", "."))) <= self.high:
            problem = gettext_noop("%(label)s seems to be in metres. Write it in cm, as %(cm)s.")
            raise Invalid(message(problem, label=self.label, cm=f"{cm:g}"))

    def _readings(self, text: str) -> list[float]:
        """Every number that the text could mean: 1,200 is either 1.2 or 1200, and a lone point is decimal."""
        found = readings(text)
        if not found:
            raise Invalid(message(gettext_noop("%(label)s must be a number."), label=self.label))
        return [found["."]] if "." in found and "," not in text else list(found.values())

    def _part(self, unit: Unit, whole: float, text: str) -> float:
        if unit.part is None:
            return 0
        part, per_whole = self._readings(text.strip() or "0")[0], round(unit.scale / unit.part.scale)
        if not (whole.is_integer() and 0 <= part < per_whole):  # 5.10 ft may well mean 5 ft 10 in
            text = gettext_noop("%(label)s must be whole %(unit)s, and then under %(limit)s %(part)s.")
            raise Invalid(
                message(text, label=self.label, unit=unit.label, limit=str(per_whole), part=unit.part.label)
            )
        return float(unit.part.to_standard(part))

    def out_of_range(self, unit: Unit) -> Message:
        # Rounded inwards, so that the limits as quoted are themselves accepted.
        step = 10**unit.decimals
        low = math.ceil(unit.from_standard(self.low) * step - 1e-9) / step
        high = math.floor(unit.from_standard(self.high) * step + 1e-9) / step
        text = gettext_noop("%(label)s must be between %(low)s and %(high)s %(unit)s.")
        return message(text, label=self.label, low=f"{max(low, 0):g}", high=f"{high:g}", unit=unit.label)


@dataclass(frozen=True, kw_only=True)
class Choice(Input):
    options: dict[str, str]  # value to label; the models see a value's position
    spellings: dict[str, str] = field(default_factory=dict)  # what else files say, to the value
    expected: str = ""  # said in place of a list of values that is too long

    @functools.cached_property
    def _values(self) -> dict[str, str]:
        named = {name.casefold(): value for value, label in self.options.items() for name in (label, value)}
        return self.spellings | named

    def code(self, value: str) -> int:
        return list(self.options).index(value)

    def read(self, text: str) -> str:
        text = text.strip().casefold().removesuffix(".0").removesuffix(",0")
        if text in self._values:
            return self._values[text]
        problem = gettext_noop("%(label)s must be one of: %(values)s.")
        raise Invalid(message(problem, label=self.label, values=self.expected or list(self.options)))


def yes_no(name: str, label: str, question: str, hint: str = "", *, required: bool = False) -> Choice:
    return Choice(
        name=name,
        label=label,
        question=question,
        hint=hint,
        required=required,
        options={"no": gettext_noop("No"), "yes": gettext_noop("Yes")},
        spellings=dict.fromkeys(("0", "n", "false"), "no") | dict.fromkeys(("1", "y", "true"), "yes"),
    )


def may_mean_thousands(text: str, read: Callable[[str], float]) -> bool:
    """Whether a text such as 1.200, which `read` takes for a decimal, is possible as 1200 too."""
    number = leading(text)
    if "." not in number or not is_ambiguous(number):
        return False
    try:
        read(text.replace(number, number.replace(".", "")))
    except Invalid:
        return False  # nobody measures that much
    return True
