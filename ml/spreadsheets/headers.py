"""Which column of a file holds which input, and in what unit."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ml.inputs.fields import Choice, Invalid, Quantity, plain
from ml.inputs.units import Unit
from ml.refusal import Refusal
from ml.wording import excerpt, message, verbatim
from ml.wording import gettext_noop as _

Inputs = Mapping[str, Quantity | Choice]
LONGEST_HEADER = 300  # BRACKETED would take hours over a file that is one long line
BRACKETED = re.compile(r"(.*?)[(\[](.*)[)\]]\s*")
BOTH_PRESSURES = ("bp", "bloodpressure", "bpmmhg", "bloodpressuremmhg")  # cells such as 120/80


@dataclass(frozen=True)
class Column:
    index: int
    header: str
    declared: Quantity | Choice
    unit: Unit | None = None  # None for a choice, and for a unit that we do not know
    side: int | None = None  # of the slash in 120/80
    exact: bool = False


def recognise(header: Sequence[str], inputs: Inputs) -> list[Column]:
    found = [
        column
        for index, text in enumerate(header)
        if len(text) <= LONGEST_HEADER
        for declared in inputs.values()
        if (column := _match(index, text, declared))
    ]
    exact = {column.declared.name for column in found if column.exact}
    return [
        column
        for column in found
        if column.exact or column.side is not None or column.declared.name not in exact
    ]


def check(columns: Sequence[Column]) -> None:
    seen: dict[str, Column] = {}
    for column in columns:
        declared = column.declared
        if (other := seen.setdefault(declared.name, column)) is not column:
            raise Refusal(
                message(
                    _("The columns “%(first)s” and “%(second)s” both mean “%(label)s”."),
                    first=verbatim(excerpt(other.header)),
                    second=verbatim(excerpt(column.header)),
                    label=declared.label,
                ),
                _("Save the file with only one of them."),
            )
        if isinstance(declared, Quantity) and column.unit is None:
            raise Refusal(
                message(
                    _("The unit of the column “%(column)s” is missing, or is not one that can be read."),
                    column=verbatim(excerpt(column.header)),
                ),
                message(
                    _("Add one of these in brackets after its name: %(units)s."),
                    units=[unit.label for unit in declared.units],
                ),
            )


def _match(index: int, header: str, declared: Quantity | Choice) -> Column | None:
    whole = plain(header)
    pressures = ("systolic_bp", "diastolic_bp")
    if isinstance(declared, Quantity) and declared.name in pressures and whole in BOTH_PRESSURES:
        return Column(index, header, declared, declared.units[0], pressures.index(declared.name))
    bracketed = BRACKETED.fullmatch(header)
    name, note = (plain(bracketed[1]), bracketed[2]) if bracketed else (whole, "")
    exact = plain(declared.name) in (name, whole)
    if isinstance(declared, Choice):
        fits = name in declared.headers and _only_lists_values(note, declared)
        return Column(index, header, declared, exact=exact) if fits or plain(declared.name) == whole else None
    if plain(declared.name) == whole:
        return Column(index, header, declared, declared.units[0], exact=True)
    for known in declared.headers:
        if whole.startswith(known) and (unit := declared.unit_named(whole.removeprefix(known))):
            return Column(index, header, declared, unit, exact=exact)
    if name not in declared.headers:
        return None
    return Column(
        index,
        header,
        declared,
        None if note or declared.unit_must_be_named else declared.units[0],
        exact=exact,
    )


def _only_lists_values(note: str, declared: Choice) -> bool:
    """As in “Diabetes (Y/N)” or “(1=yes)”. “Diabetes (father)” is another question altogether."""
    try:
        for part in filter(str.strip, re.split(r"[,;/|–-]| or | to ", note)):
            if len({declared.read(side) for side in part.split("=")}) > 1:
                return False
    except Invalid:
        return False
    return True
