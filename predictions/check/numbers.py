"""How numbers and answers are written, everywhere that a check is shown."""

import math
from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _

from ml.inputs.catalogue import INPUTS
from ml.inputs.fields import Choice, Input, Quantity
from ml.risk import banding
from predictions.check.fields import Typed
from predictions.check.questions import country_name

BAND_EDGES = {
    *banding.PREVENT_ASCVD_CUTS.values(),
    *banding.SCORE2_CUTS.values(),
    banding.PREVENT_TOTAL_CVD_CUT,
}


def percent(risk: float) -> str:
    if risk < 0.001:
        return _("under 0.1%")
    if any(risk < edge <= round(risk, 3) for edge in BAND_EDGES):  # 2.97% is low, and must not read as 3.0%
        return f"{math.floor(risk * 10_000) / 100:.2f}%"
    return f"{risk:.1%}"


def out_of_100(risk: float) -> int:
    return math.floor(risk * 100 + 0.5)


def people_in_words(risk: float) -> str:
    count = out_of_100(risk)
    return _("about %(count)s in 100") % {"count": count} if count else _("fewer than 1 in 100")


def whole_egfr(egfr: float) -> int:
    """Rounded down: 59.6 shown as 60 would hide that it is under the threshold for kidney disease."""
    return math.floor(egfr)


def answer_in_words(name: str, inputs: dict[str, Any], catalogue: Mapping[str, Input] = INPUTS) -> str:
    if name not in inputs["answers"]:
        return _("Not known")
    declared, answer = catalogue[name], inputs["answers"][name]
    if isinstance(declared, Choice):
        return country_name(answer) if name == "country" else _(declared.options[answer])
    assert isinstance(declared, Quantity)
    unit = declared.unit_named(Typed(*inputs["typed"][name]).unit) or declared.units[0]
    if unit.part:
        whole, part = divmod(round(unit.part.from_standard(answer), 1), round(unit.scale / unit.part.scale))
        return f"{whole:g} {_(unit.label)} {part:g} {_(unit.part.label)}"
    return f"{round(unit.from_standard(answer), 2):g} {_(unit.label)}"
