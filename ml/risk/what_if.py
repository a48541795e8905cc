"""What a change would do to the risk of heart attack or stroke.

The effects are those of trials (Million Hearts review, Circulation 2017;135:e793, Table 2). Switching
an input of an equation would show something else: how people who already differ fare.
"""

import itertools
import math
from typing import Literal, NamedTuple

import numpy as np

from ml.inputs.people import People
from ml.inputs.units import CHOLESTEROL_MMOL
from ml.stored import Stored

STOPPING_SMOKING = 0.73
PER_10_MMHG = 0.65
PER_MMOL_OF_LDL = 0.75
LOWEST_SYSTOLIC = 120
LOWEST_NON_HDL_MMOL = 2.6
IDEAL = {"smoking": 0, "systolic_bp": 110, "total_cholesterol": 150}


class Change(NamedTuple):
    factor: Literal["smoking", "blood_pressure", "cholesterol"]
    amounts: list[float]  # from none upwards: 1 for stopping, mmHg, and mmol/L of LDL


class WhatIf(Stored):
    steps: tuple[Change, Change, Change]  # smoking, blood pressure, cholesterol
    relative_risks: list[float]  # for each combination of amounts, in `itertools.product` order
    floor: float  # the relative risk with all three at their best


def with_ideal_twin(person: People) -> People:
    """The person, then the same person with the three changeable factors at their best."""
    pair = person.take([0, 0])
    for name, ideal in IDEAL.items():
        pair[name][1] = np.minimum(person[name][0], ideal)
    return pair


def table(person: People, risk: float | None, ideal_risk: float | None) -> WhatIf:
    systolic = person["systolic_bp"][0]
    non_hdl = CHOLESTEROL_MMOL.from_standard(person["total_cholesterol"] - person["hdl"])[0]
    steps = (
        Change("smoking", [0, 1] if person.smokes[0] else [0]),
        Change("blood_pressure", _amounts(systolic - LOWEST_SYSTOLIC, size=5, most=20, if_unknown=0)),
        Change("cholesterol", _amounts(non_hdl - LOWEST_NON_HDL_MMOL, size=0.5, most=2, if_unknown=1)),
    )
    floor = min(ideal_risk / risk, 1) if risk and ideal_risk else 0
    relative = [
        max(STOPPING_SMOKING**stops * PER_10_MMHG ** (mmhg / 10) * PER_MMOL_OF_LDL**mmol, floor)
        for stops, mmhg, mmol in itertools.product(*(step.amounts for step in steps))
    ]
    return WhatIf(steps=steps, relative_risks=relative, floor=floor)


def _amounts(room: float, *, size: float, most: float, if_unknown: float) -> list[float]:
    furthest = if_unknown if math.isnan(room) else min(max(room, 0), most)
    return [step * size for step in range(int(furthest / size + 1e-9) + 1)]
