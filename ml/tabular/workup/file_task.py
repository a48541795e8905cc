"""Scores a file of work-ups with the same model as the form."""

import math
from dataclasses import fields

import numpy as np

from ml.inputs.fields import Quantity
from ml.inputs.units import Unit
from ml.spreadsheets.scoring import PROBLEM, Task, number_cells
from ml.spreadsheets.table import Batch
from ml.tabular.risk_model import probability
from ml.tabular.workup import model as coronary
from ml.tabular.workup.inputs import COLUMNS, INPUTS, TESTS, ZERO_IS_UNKNOWN
from ml.wording import render

REQUIRED = [name for name in INPUTS if name not in TESTS]
RECODED = (
    "This file seems to number cp, slope and thal from 0, as some copies of the data do. "
    "Use UCI's codes: cp 1 to 4, slope 1 to 3, and thal 3, 6 or 7."
)


class _ZeroIsUnknown(Quantity):
    def read(self, text: str, unit: Unit, part: str = "") -> float:
        return math.nan if text.strip() and not text.strip("0., ") else super().read(text, unit, part)


def task() -> Task:
    lenient = {
        name: _ZeroIsUnknown(**{field.name: getattr(INPUTS[name], field.name) for field in fields(Quantity)})
        for name in ZERO_IS_UNKNOWN
    }
    return Task(
        INPUTS | lenient, tuple((name,) for name in REQUIRED), ("cad_probability", "cad_grade"), _score
    )


def _score(batch: Batch) -> dict[str, list[str]]:
    model, count = coronary.load(), len(batch)
    rows = np.column_stack([batch.columns.get(name, np.full(count, np.nan)) for name in INPUTS])
    unreadable = np.isin(np.arange(count), list(batch.problems))
    faults = [(np.isnan(rows[:, COLUMNS[name]]) & ~unreadable, f"It needs {name}.") for name in REQUIRED]
    faults += [(who, render(why)) for who, why in model.exclusions(rows)]
    faults.append((np.full(count, _looks_recoded(batch)), RECODED))
    for who, why in faults:
        for row in np.flatnonzero(who).tolist():
            batch.problems.setdefault(row, []).append(why)
    log_odds = model.log_odds(rows)
    return {
        "cad_probability": number_cells(probability(log_odds)),
        "cad_grade": number_cells(model.severity.likely(log_odds)),
        PROBLEM: [""] * count,
    }


def _looks_recoded(batch: Batch) -> bool:
    """In such a copy some rows fail, and the rest would be read, wrongly, as other findings."""
    codes = {
        name: {cell.strip().removesuffix(".0") for cell in batch.written.get(name, ())}
        for name in ("cp", "slope", "thal")
    }
    only_a_copy_has = "0" in codes["cp"] | codes["slope"] or not codes["thal"].isdisjoint("12")
    only_uci_has = "4" in codes["cp"] or "3" in codes["slope"] or not codes["thal"].isdisjoint("67")
    return only_a_copy_has and not only_uci_has
